//! A check result as a testlib checker reports it, for other judges that call `judge check`.

use std::fmt;
use std::io::{self, Write};

use itertools::Itertools;
use judge_rules::Verdict;
use judge_rules::text::one_line;
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use crate::check::CheckResult;
use crate::run::rounded;

/// The points, out of 1, for a partly correct answer whose checker gives no number.
const PARTIAL_SHARE: f64 = 0.5;

pub(crate) struct TestlibResult {
    verdict: Verdict,
    points: Option<f64>,
    message: String,
}

impl TestlibResult {
    pub fn new(result: &CheckResult, reference: Option<u64>) -> Self {
        let parts = [
            Some(one_line(&result.message)).filter(|message| !message.is_empty()),
            result.score.map(|score| format!("score {score}")),
            reference.map(|score| format!("reference {score}")),
        ];
        let points = (result.points).map_or(PARTIAL_SHARE, |points| rounded(points.earned));
        let message = format!("{} {}", result.verdict, parts.iter().flatten().format("; "));
        Self {
            verdict: result.verdict,
            points: (result.verdict == Verdict::Partial).then_some(points),
            message: message.trim_end().into(),
        }
    }

    pub fn write_report(&self, to: &mut dyn Write, as_xml: bool) -> io::Result<()> {
        if !as_xml {
            let points = self.points.map(|points| format!("{points} "));
            return writeln!(to, "{}{}", points.unwrap_or_default(), self.message);
        }
        let outcome = match self.verdict {
            Verdict::Accepted => "accepted",
            Verdict::Partial => "points",
            Verdict::JudgeError => "fail",
            _ => "wrong-answer",
        };
        let points = self.points.map(|points| points.to_string());
        let mut xml = Writer::new(to);
        xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
        xml.create_element("result")
            .with_attribute(("outcome", outcome))
            .with_attributes(points.as_deref().map(|points| ("points", points)))
            .write_text_content(BytesText::new(&self.message))?;
        writeln!(xml.get_mut())
    }
}

/// The line for standard error. A checker that exits with 7 must start it with its points.
impl fmt::Display for TestlibResult {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(points) = self.points {
            write!(f, "points {points} ")?;
        }
        f.write_str(&self.message)
    }
}
