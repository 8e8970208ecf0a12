"""An ordinary FastAPI app, written with no thought of toolcat.

python3 -m uvicorn helpdesk:app
"""

import hashlib
import itertools
from datetime import datetime
from enum import StrEnum
from typing import Annotated

from fastapi import Depends, FastAPI, Form, HTTPException, Query, Response, UploadFile
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from pydantic import BaseModel, Field, field_validator


def authorize(credentials: Annotated[HTTPAuthorizationCredentials, Depends(HTTPBearer())]) -> None:
    if credentials.credentials != "helpdesk-token":
        raise HTTPException(401, "Unknown token")


app = FastAPI(title="Helpdesk", dependencies=[Depends(authorize)])


class Status(StrEnum):
    OPEN = "open"
    CLOSED = "closed"


class Contact(BaseModel):
    name: str
    phone: str | None = None

    @field_validator("phone")
    @classmethod
    def is_international(cls, phone: str | None) -> str | None:
        if phone is not None and not phone.startswith("+"):
            raise ValueError("a phone number starts with its country code")
        return phone


class NewTicket(BaseModel):
    title: str = Field(min_length=1, max_length=80)
    priority: int = Field(default=3, ge=1, le=5)
    assignee: str | None = None
    due: datetime | None = None
    tags: list[str] = []
    contact: Contact | None = None

    @field_validator("title")
    @classmethod
    def is_calm(cls, title: str) -> str:
        if title.isupper():
            raise ValueError("a title may not be all capitals")
        return title


class Ticket(NewTicket):
    id: int
    status: Status = Status.OPEN
    # Naive, so it is sent with no offset, which `format: date-time` forbids.
    created_at: datetime = Field(default_factory=datetime.now)


class TicketChange(BaseModel):
    status: Status | None = None
    assignee: str | None = None


class TicketPage(BaseModel):
    items: list[Ticket]
    total: int
    next_offset: int | None


class Comment(BaseModel):
    text: str
    internal: bool
    written_at: datetime


class Attachment(BaseModel):
    name: str | None
    caption: str | None
    size: int
    sha256: str


class Article(BaseModel):
    path: str
    text: str


ids = itertools.count(1)
tickets: dict[int, Ticket] = {}
comments: dict[int, list[Comment]] = {}
articles = {"printers/paper jams.md": "Open tray 2."}


def find_ticket(ticket_id: int) -> Ticket:
    if ticket_id not in tickets:
        raise HTTPException(404, f"There is no ticket {ticket_id}")
    return tickets[ticket_id]


Found = Annotated[Ticket, Depends(find_ticket)]


@app.post("/tickets", status_code=201)
def create_ticket(new: NewTicket) -> Ticket:
    ticket = Ticket(id=next(ids), **new.model_dump())
    tickets[ticket.id] = ticket
    return ticket


@app.get("/tickets")
def list_tickets(
    status: Status | None = None,
    tag: Annotated[list[str] | None, Query()] = None,
    offset: Annotated[int, Query(ge=0)] = 0,
    limit: Annotated[int, Query(ge=1, le=100)] = 20,
) -> TicketPage:
    found = [each for each in tickets.values() if status in (None, each.status) and set(tag or []) <= set(each.tags)]
    end = offset + limit
    return TicketPage(items=found[offset:end], total=len(found), next_offset=end if end < len(found) else None)


@app.get("/tickets/{ticket_id}")
def get_ticket(ticket: Found) -> Ticket:
    return ticket


@app.patch("/tickets/{ticket_id}")
def update_ticket(ticket: Found, change: TicketChange) -> Ticket:
    tickets[ticket.id] = ticket.model_copy(update=change.model_dump(exclude_unset=True))
    return tickets[ticket.id]


@app.delete("/tickets/{ticket_id}", status_code=204)
def delete_ticket(ticket: Found) -> Response:
    if ticket.status is Status.OPEN:
        raise HTTPException(409, "Close the ticket before you delete it")
    del tickets[ticket.id]
    return Response(status_code=204)


@app.post("/tickets/{ticket_id}/comments", status_code=201)
def add_comment(ticket: Found, text: Annotated[str, Form()], internal: Annotated[bool, Form()] = False) -> Comment:
    comment = Comment(text=text, internal=internal, written_at=datetime.now())
    comments.setdefault(ticket.id, []).append(comment)
    return comment


@app.get("/tickets/{ticket_id}/comments")
def list_comments(ticket: Found) -> list[Comment]:
    return comments.get(ticket.id, [])


@app.post("/tickets/{ticket_id}/files", status_code=201)
def upload(ticket: Found, file: UploadFile, caption: Annotated[str | None, Form()] = None) -> Attachment:
    content = file.file.read()
    if len(content) > 1024:
        raise HTTPException(413, "A file may have up to 1024 bytes")
    digest = hashlib.sha256(content).hexdigest()
    return Attachment(name=file.filename, caption=caption, size=len(content), sha256=digest)


# FastAPI's document drops `:path`, so only the parameter's name hints at slashes.
@app.get("/articles/{path:path}")
def read_article(path: str) -> Article:
    if path not in articles:
        raise HTTPException(404, "Nobody has written that article")
    return Article(path=path, text=articles[path])
