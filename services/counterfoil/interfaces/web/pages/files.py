"""A source's files."""

from fastapi import Response

from counterfoil.interfaces.api.files import finish, receive_file
from counterfoil.interfaces.web.routing import page_router
from counterfoil.interfaces.web.templating import url
from counterfoil.interfaces.web.visit import Fields, Form, Paged, Visit
from counterfoil.platform.files.models import LoadOptions

router = page_router("/sources/{source}")


@router.get("/files")
def files(visit: Visit, source: str, paging: Paged) -> Response:
    page = visit.platform.files.page(visit.actor, source, paging)
    return visit.render("sources/files.html", source=visit.platform.sources.get(visit.actor, source), page=page)


@router.put("/files")
async def upload(visit: Visit, source: str) -> Response:
    form = Fields(visit.request.url.path, visit.request.scope["query_string"])
    options = form.read(LoadOptions, nulls=form.listed("nulls"), text=form.listed("text"), number=form.listed("number"))
    loaded = await finish(await receive_file(visit.platform, visit.actor, source, form["file"], visit.request, options))
    if loaded.dry_run:
        return visit.render("sources/file_preview.html", loaded=loaded)
    return visit.go(url("sources", source, "file", name=loaded.filename))


@router.get("/file")
def file(visit: Visit, source: str, name: str) -> Response:
    tables = visit.platform.files.preview(visit.actor, source, name)
    return visit.render("sources/file.html", source=visit.platform.sources.get(visit.actor, source), tables=tables)


@router.post("/file/remove")
def remove(visit: Visit, form: Form, source: str) -> Response:
    visit.platform.files.remove(visit.actor, source, form["name"])
    return visit.go(url("sources", source, "files"))
