//! The fields that names are typed in. A name changes at each key, so that saving never misses it.

use super::MapEditor;
use crate::platform::{Area, Key};
use crate::studio::context::Context;
use crate::studio::panes::files;
use crate::text::Buffer;
use crate::ui::notices::Notice;
use crate::ui::{Caret, Colouring, TextInput, Ui, theme};

#[derive(Clone, Copy, PartialEq, strum::Display)]
#[strum(serialize_all = "title_case")]
pub enum Field {
    LayerName,
    ObjectName,
    ObjectClass,
    /// `name=value`.
    ObjectProperty,
    NewFlag,
}

impl MapEditor {
    /// The name that a field stands for. The fields that add something have none.
    fn name_in(&self, field: Field, context: &Context) -> Option<String> {
        let map = self.map(context);
        let name = match field {
            Field::LayerName => map.layers().get(self.layer)?.name(),
            Field::ObjectName => map.object(self.object?)?.name(),
            Field::ObjectClass => map.object(self.object?)?.class(),
            Field::ObjectProperty | Field::NewFlag => return None,
        };
        Some(name.to_owned())
    }

    pub(super) fn is_typing_in(&self, field: Field) -> bool {
        self.field.as_ref().is_some_and(|(present, _)| *present == field)
    }

    pub(super) fn begin_field(&mut self, field: Field, context: &Context) {
        let mut text = Buffer::new(&self.name_in(field, context).unwrap_or_default());
        text.select(0..text.text().len_chars());
        self.field = Some((field, text));
    }

    /// A field closes when undo has changed its name.
    pub(super) fn drop_stale_field(&mut self, context: &Context) {
        if let Some((field @ (Field::LayerName | Field::ObjectName | Field::ObjectClass), text)) =
            &self.field
            && self.name_in(*field, context) != Some(text.text().into())
        {
            self.field = None;
        }
    }

    pub(super) fn show_field(&mut self, ui: &mut Ui, area: Area, field: Field, context: &Context) {
        if ui.widget(&field.to_string().to_lowercase(), area).is_clicked() {
            self.begin_field(field, context);
        }
        ui.plate(area.inset(0, 2), theme::BACKDROP);
        let mut inside = area.inset(ui.column / 2, 0);
        match self.field.as_ref().filter(|(present, _)| *present == field) {
            Some((_, text)) => {
                let caret = Caret::shown_if(context.has_keys(&files::KIND));
                ui.text_field(inside, text, caret, Colouring::Plain);
            }
            None => ui.label(
                &mut inside,
                &self.name_in(field, context).unwrap_or_default(),
                theme::TEXT,
            ),
        }
    }

    pub(super) fn type_in_field(&mut self, input: TextInput, context: &mut Context) {
        let Some((field, text)) = &mut self.field else { return };
        let field = *field;
        if let Some(key @ (Key::Enter | Key::Tab)) = input.key() {
            self.finish_field(context);
            match (key, field) {
                (Key::Tab, Field::ObjectName) => self.begin_field(Field::ObjectClass, context),
                (Key::Tab, Field::ObjectClass) => self.begin_field(Field::ObjectProperty, context),
                _ => {}
            }
            return;
        }
        input.edit_field(text, &*context.platform);
        // XML cannot hold a control character, not even as an escape.
        let name = String::from(text.text());
        if name.contains(char::is_control) {
            return text.undo();
        }
        let layer = self.layer;
        match (field, self.object) {
            (Field::LayerName, _) => self.change(context, |map| map.rename_layer(layer, &name)),
            (Field::ObjectName, Some(place)) => {
                self.change(context, |map| map.name_object(place, &name))
            }
            (Field::ObjectClass, Some(place)) => {
                self.change(context, |map| map.set_object_class(place, &name))
            }
            _ => {}
        }
    }

    pub(super) fn finish_field(&mut self, context: &mut Context) {
        let Some((field, text)) = self.field.take() else { return };
        let text = String::from(text.text());
        let text = text.trim();
        match (field, self.object, text.split_once('=')) {
            _ if text.is_empty() => {}
            (Field::NewFlag, ..) => self.set_flag(&text.to_ascii_lowercase(), true, context),
            (Field::ObjectProperty, Some(place), Some((name, value))) if !name.is_empty() => self
                .change(context, |map| map.set_object_property(place, name.trim(), value.trim())),
            (Field::ObjectProperty, ..) => {
                context.notify(Notice::hint("Type a property as speed=2"))
            }
            _ => {}
        }
    }
}
