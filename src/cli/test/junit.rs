//! The results as JUnit XML, which CI systems read.

use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::case::{Case, Verdict};
use crate::platform::desktop::terminal::harmless;

pub fn report(cases: &[Case]) -> io::Result<Vec<u8>> {
    let failures = cases.iter().filter(|case| case.has_failed()).count();
    let tests = cases.len().to_string();
    let failures = failures.to_string();
    let time =
        format!("{:.3}", cases.iter().map(|case| case.time.as_secs_f64()).sum::<f64>().abs());
    let totals = [
        ("name", "egao"),
        ("tests", &tests),
        ("failures", &failures),
        ("errors", "0"),
        ("time", &time),
    ];
    let mut xml = Writer::new_with_indent(Vec::new(), ' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    xml.create_element("testsuites").with_attributes(totals).write_inner_content(|xml| {
        let suite = xml.create_element("testsuite").with_attributes(totals);
        suite
            .write_inner_content(|xml| cases.iter().try_for_each(|case| write_case(xml, case)))
            .map(drop)
    })?;
    Ok([xml.into_inner(), vec![b'\n']].concat())
}

fn write_case(xml: &mut Writer<Vec<u8>>, case: &Case) -> io::Result<()> {
    let name = harmless(&case.path.to_string_lossy());
    let time = format!("{:.3}", case.time.as_secs_f64());
    let attributes = [("classname", "egao"), ("name", &name), ("file", &name), ("time", &time)];
    let element = xml.create_element("testcase").with_attributes(attributes);
    let Verdict::Failed(report) = &case.verdict else { return element.write_empty().map(drop) };
    let report = harmless(report);
    let written = element.write_inner_content(|xml| {
        let message = ("message", report.lines().next().unwrap_or(""));
        xml.create_element("failure")
            .with_attribute(message)
            .write_text_content(BytesText::new(&report))
            .map(drop)
    });
    written.map(drop)
}
