"""What makes a finding the same one from run to run."""

import hashlib
import re

from counterfoil.sql.findings import Finding

_MAY_CHANGE = re.compile(r"(?<=\bline )\d+|; did you mean .*")


def fingerprint(finding: Finding) -> str:
    """A fingerprint survives moved lines and reformatting. That of a risk changes with the SQL that causes the risk."""
    subject = finding.concerns or _MAY_CHANGE.sub("", finding.message)
    return hashlib.sha256(f"{finding.code}\n{subject}".encode(errors="backslashreplace")).hexdigest()[:16]
