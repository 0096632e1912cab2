//! An expression that is evaluated in frame after frame, as a replay's `expect-always` is.

use std::rc::Rc;

use super::{Host, Status, ValueView, Vm};
use crate::basic::code::Code;
use crate::basic::error::Error;
use crate::basic::parser::Direct;

/// Keeps one expression compiled for as long as the program's code stays the same.
#[derive(Default)]
pub struct ExpressionCache(Option<Compiled>);

struct Compiled {
    /// The VM copies code that is shared before it changes it. So while the VM has this very code, it is unchanged.
    program_code: Rc<Code>,
    slot: usize,
    /// The program's code with the expression added.
    code: Rc<Code>,
    variant: u32,
}

impl Vm {
    /// The value that [`evaluate`](Self::evaluate) gives on copies of the VM and the host, which both stay as they are.
    /// A `cache` must always be given with the same expression.
    pub fn evaluate_again<H: Host + Clone>(
        &self,
        host: &mut H,
        expression: &str,
        cache: &mut ExpressionCache,
    ) -> Result<ValueView, Rc<Error>> {
        let mut vm = self.clone();
        // A halted DEF or a line at the prompt changes the names in sight, and the cache does not track that.
        if !matches!(self.status, Status::Running) || self.is_executing() {
            return vm.evaluate(&mut host.clone(), expression);
        }
        let slot = self.running_slot();
        let compiled = match &cache.0 {
            Some(kept) if Rc::ptr_eq(&kept.program_code, &self.code) && kept.slot == slot => kept,
            _ => cache.0.insert(self.compile_expression(slot, expression)?),
        };
        vm.code = compiled.code.clone();
        // Whatever can change the host is a call, and every call has a site.
        if vm.code.function(compiled.variant).sites.is_empty() {
            vm.view_result(host, compiled.variant, &[])
        } else {
            vm.view_result(&mut host.clone(), compiled.variant, &[])
        }
    }

    fn compile_expression(&self, slot: usize, expression: &str) -> Result<Compiled, Error> {
        let mut vm = self.clone();
        let (routine, _) = vm.parse_line(slot, expression, Direct::Expression)?;
        let variant = vm.compile_line(slot, routine);
        Ok(Compiled { program_code: self.code.clone(), slot, code: vm.code, variant })
    }
}
