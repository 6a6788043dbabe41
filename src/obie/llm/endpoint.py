"""A chat model behind an OpenAI-compatible endpoint."""

from __future__ import annotations

import json
import math
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from obie.faults import Fault, ObieError
from obie.remote import Response, Unanswered, is_address, request, shown
from obie.store.consent import allowed
from obie.store.folder import Folder
from obie.store.settings import KEY_VARIABLE

_LIMIT = 4_000_000  # bytes of a reply
_MOST_TOKENS = 1000  # Some models think aloud first.
_USUAL_WAIT, _LONGEST_WAIT = 1, 60  # seconds


class Unusable(ObieError):
    """A reply that answers nothing. It costs that one answer."""


class Busy(Unanswered):
    def __init__(self, fault: Fault, wait: float) -> None:
        super().__init__(fault)
        self.wait = wait


@dataclass(frozen=True, slots=True)
class Completion:
    text: str
    tokens: tuple[tuple[str, float], ...] = ()  # each with its log probability, where the server gives them

    def chance(self, key: str) -> float:
        """How likely the model held the string under that JSON key to be, or 1 if that is not known."""
        values = re.finditer(rf'"{key}"\s*:\s*"([^"]*)"', "".join(token for token, _ in self.tokens))
        start, end = max((value.span(1) for value in values), default=(0, 0))
        at, total = 0, 0.0
        for token, logarithm in self.tokens:
            total += logarithm if at < end and at + len(token) > start else 0
            at += len(token)
        return math.exp(min(total, 0))


class Endpoint:
    def __init__(self, url: str, model: str | None = None, *, timeout: float = 60) -> None:
        if not is_address(url):
            raise ObieError("The endpoint is an http or https address, such as http://localhost:8080/v1.")
        parts = urlsplit(url)
        self._base = parts._replace(path=parts.path.rstrip("/").removesuffix("/chat/completions") or "/v1")
        self._key, self._timeout, self.place = os.environ.get(KEY_VARIABLE, "").strip(), timeout, shown(url)
        if not (self._key.isascii() and self._key.isprintable()):
            raise ObieError(f"${KEY_VARIABLE} holds characters that no key has. Set it again.")
        self._is_plain = False  # Some servers refuse all but the model and the messages.
        self.tokens = 0
        self.model = model or self._only_model()

    def complete(self, messages: Sequence[Mapping[str, str]], schema: Mapping[str, Any]) -> Completion:
        """Raises Unusable or Unanswered where the next question may fare better, and else ObieError."""
        plain = {"model": self.model, "messages": messages}
        form = {"type": "json_schema", "json_schema": {"name": "answer", "strict": True, "schema": schema}}
        wishes = {"temperature": 0, "max_tokens": _MOST_TOKENS, "logprobs": True, "response_format": form}
        response = self._request("chat/completions", plain if self._is_plain else plain | wishes)
        if response.status in (400, 422) and not self._is_plain:
            response = self._request("chat/completions", plain)
            self._is_plain = response.status == 200
        if response.status != 200:
            raise Unanswered(Fault(self.place, self._complaint(response)))
        try:
            reply = json.loads(response.content)
            choice = reply["choices"][0]
            self.tokens += int((reply.get("usage") or {}).get("total_tokens") or 0)
            tokens = (choice.get("logprobs") or {}).get("content") or ()
            text = "" + choice["message"]["content"]
            return Completion(text, tuple((str(token["token"]), float(token["logprob"])) for token in tokens))
        except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError) as error:
            raise Unusable("The reply is no chat completion.") from error

    def masked(self, message: str) -> str:
        """A server may quote the key back."""
        return message.replace(self._key, "[key]") if self._key else message

    def _only_model(self) -> str:
        response = self._request("models", None)
        try:
            names = sorted(str(model["id"]) for model in json.loads(response.content)["data"])
        except (ValueError, LookupError, TypeError, RecursionError):
            names = []
        if len(names) != 1:
            offered = f" It has {', '.join(names[:12])}{', …' * (len(names) > 12)}." if names else ""
            raise ObieError(Fault(self.place, f"Name the model with --model.{offered}"))
        return names[0]

    def _request(self, path: str, body: object) -> Response:
        url = self._base._replace(path=f"{self._base.path}/{path}").geturl()
        headers = {"authorization": f"Bearer {self._key}"} if self._key else {}
        try:
            response = request(url, body=body, headers=headers, seconds=self._timeout, limit=_LIMIT, place=self.place)
        except Unanswered:
            raise
        except ObieError as error:
            raise Unusable(*error.faults) from error
        if response.is_busy:
            wait = response.headers.get("retry-after", "")
            seconds = min(float(wait), _LONGEST_WAIT) if wait.isdecimal() else _USUAL_WAIT
            raise Busy(Fault(self.place, self._complaint(response)), seconds)
        if response.status in (401, 402, 403):
            raise ObieError(Fault(self.place, f"{self._complaint(response)} The key is read from ${KEY_VARIABLE}."))
        if body and (response.status in (404, 405) or 300 <= response.status < 400):
            fix = "Check the model's name, and the endpoint, which mostly ends in /v1. No redirect is followed."
            raise ObieError(Fault(self.place, f"{self._complaint(response)} {fix}"))
        return response

    def _complaint(self, response: Response) -> str:
        try:
            detail = f": {self.masked(str(json.loads(response.content)['error']['message']))[:200].rstrip('.')}"
        except (ValueError, LookupError, TypeError, RecursionError):
            detail = ""
        return f"{response}{detail}."


def named_endpoint(folder: Folder, url: str | None, model: str | None) -> Endpoint:
    """The one that she names, or else the one in the project's settings, once she has allowed it."""
    url = url or next(iter(allowed(folder, "llm.endpoint")), None)
    if not url:
        raise ObieError(f"Name the LLM with --endpoint, or with `endpoint` under `[llm]` in {folder.settings}.")
    return Endpoint(url, model or folder.setting("llm.model"), timeout=folder.setting("llm.timeout"))
