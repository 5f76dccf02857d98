"""Reports as JUnit XML, which CI services show as tests."""

from collections.abc import Iterable, Sequence
from xml.etree import ElementTree

from openarm_validation.results.values import Comparison, LintReport
from openarm_validation.text.output_file import FileKind
from openarm_validation.text.wording import printable

JUNIT = FileKind("a JUnit report", rb"(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?<testsuites?\b")
# A test's name, its outcome ("failure", "skipped", or "" for a pass), and what to say.
_Case = tuple[str, str, str]


def lint_as_junit(reports: Sequence[LintReport], strict: bool = False) -> str:
    """A suite for each file: errors fail, warnings too if `strict`, and a clean file has one passing test."""
    suites = []
    for report in reports:
        cases = []
        for f in report.findings:
            outcome = "failure" if strict or f.severity == "error" else ""
            cases.append((f"{f.rule}: {f.subject or 'file'}", outcome, f"{f.severity}: {f}"))
        suites.append((report.path, cases or [("lint", "", "")]))
    return _document("lint", suites)


def comparison_as_junit(comparison: Comparison) -> str:
    """Each cause fails, each measure within its limit passes, and what was left out is skipped."""
    cases = [(f"{cause.kind}: {cause.subject}", "failure", str(cause)) for cause in comparison.causes]
    cases += [(m.name, "", f"{m.value:.3g} {m.unit}, limit {m.limit:.3g}") for m in comparison.measures if m.passed]
    cases += [(entry, "skipped", "unmatched") for entry in comparison.unmatched]
    cases += [(entry, "skipped", "not compared") for entry in comparison.not_compared]
    return _document("compare", [(f"{comparison.a} against {comparison.b}", cases)])


def _document(name: str, suites: Iterable[tuple[str, Sequence[_Case]]]) -> str:
    root = ElementTree.Element("testsuites", name=name)
    for title, cases in suites:
        outcomes = [outcome for _, outcome, _ in cases]
        counts = {"tests": len(cases), "failures": outcomes.count("failure"), "skipped": outcomes.count("skipped")}
        suite = ElementTree.SubElement(root, "testsuite", {k: str(n) for k, n in counts.items()}, name=printable(title))
        for case, outcome, text in cases:
            element = ElementTree.SubElement(suite, "testcase", classname=printable(title), name=printable(case))
            if outcome:
                ElementTree.SubElement(element, outcome, message=printable(text))
            elif text:
                ElementTree.SubElement(element, "system-out").text = printable(text)
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(root, encoding="unicode")}\n'
