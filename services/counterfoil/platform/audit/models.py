from counterfoil.platform.models import View


class Fault(View):
    subject: str
    """A table of the store and the key of one row, such as `revisions[art_..., 2]`."""
    message: str
