//! JUnit XML, which CI services display: a test suite for each problem.

use std::io::{self, Write};

use judge_rules::Verdict;
use judge_rules::text::one_line;
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};
use quick_xml::writer::ElementWriter;

use crate::run::CaseReport;

type Xml<'a> = Writer<&'a mut dyn Write>;

pub(crate) fn write_junit(to: &mut dyn Write, cases: &[CaseReport]) -> io::Result<()> {
    let mut xml = Writer::new_with_indent(to, ' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    with_totals(xml.create_element("testsuites"), "judge", cases).write_inner_content(|xml| {
        cases
            .chunk_by(|a, b| a.problem == b.problem)
            .try_for_each(|cases| write_suite(xml, cases))
    })?;
    writeln!(xml.get_mut())
}

fn write_suite(xml: &mut Xml, cases: &[CaseReport]) -> io::Result<()> {
    with_totals(xml.create_element("testsuite"), &cases[0].problem, cases)
        .write_inner_content(|xml| cases.iter().try_for_each(|case| write_case(xml, case)))
        .map(drop)
}

fn write_case(xml: &mut Xml, case: &CaseReport) -> io::Result<()> {
    let message = one_line(&case.message);
    let element = xml.create_element("testcase").with_attributes([
        ("name", &*one_line(&case.name)),
        ("classname", &*one_line(&case.problem)),
        ("time", &*seconds(case.cpu_ms)),
    ]);
    if case.is_accepted() && message.is_empty() {
        return element.write_empty().map(drop);
    }
    let detail = |xml: &mut Xml| {
        let cause = [("type", case.verdict.code()), ("message", &*message)];
        let element = match case.verdict {
            Verdict::Accepted => xml.create_element("system-out"),
            Verdict::JudgeError => xml.create_element("error").with_attributes(cause),
            _ => xml.create_element("failure").with_attributes(cause),
        };
        element
            .write_text_content(BytesText::new(&message))
            .map(drop)
    };
    element.write_inner_content(detail).map(drop)
}

fn with_totals<'a, W>(
    element: ElementWriter<'a, W>,
    name: &str,
    cases: &[CaseReport],
) -> ElementWriter<'a, W> {
    let count = |verdict| cases.iter().filter(|case| case.verdict == verdict).count();
    let errors = count(Verdict::JudgeError);
    let failures = cases.len() - errors - count(Verdict::Accepted);
    element.with_attributes([
        ("name", &*one_line(name)),
        ("tests", &*cases.len().to_string()),
        ("failures", &*failures.to_string()),
        ("errors", &*errors.to_string()),
        (
            "time",
            &*seconds(cases.iter().map(|case| case.cpu_ms).sum()),
        ),
    ])
}

fn seconds(milliseconds: f64) -> String {
    format!("{:.3}", milliseconds / 1e3)
}
