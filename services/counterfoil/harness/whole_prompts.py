"""Refuse a reply to a prompt that the server cut, as Ollama does silently when its window is too small.

A low count of input tokens proves nothing: tokenizers differ, and some servers leave cached tokens out. So the server
is sent a filler of random common words, which no cache holds and which take a token each, and must count them all.
"""

import random
import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from counterfoil.harness.faults import ModelFault, Remedy
from counterfoil.harness.protocols import Model
from counterfoil.harness.snapshot import ModelSettings, Snapshot
from counterfoil.harness.tokens import request_tokens
from counterfoil.harness.transcript import Entry, Prompt, Turn, Usage

SMALLEST_WINDOW = 2_000
PROOF_SECONDS = 3_600
"""How long a test of the window is trusted. The server may be restarted with another."""
_WORDS = "time", "day", "way", "water", "house", "world", "work", "life", "hand", "part", "place", "case"
_REMEDY = (
    "give the server a larger window (for Ollama, start it with OLLAMA_CONTEXT_LENGTH={}),"
    " or state its real window as context_tokens of"
)


class WholePrompts:
    def __init__(self, settings: ModelSettings, open_chat: Callable[[ModelSettings], Model]) -> None:
        self._settings = settings
        self._open_chat = open_chat
        self._chat = open_chat(settings)
        self._proven, self._proven_until = 0, 0.0

    async def reply(self, snapshot: Snapshot, entries: Sequence[Entry], on_text: Callable[[str], None]) -> Turn:
        turn = await self._chat.reply(snapshot, entries, on_text)
        size = request_tokens(snapshot, entries)
        if not self._is_in_doubt(turn, size):
            return turn
        usage = turn.usage
        # Proof of twice the size spares the next calls a test.
        for words in dict.fromkeys((max(size, min(2 * size, self._settings.input_room)), size)):
            try:
                test = await self._send_filler(snapshot, words)
            except ModelFault as fault:
                if fault.remedy is not Remedy.NONE:
                    fault.spent += replace(usage, model_calls=0)
                    raise
                test = Turn(estimated=True)  # A server that refuses a long prompt does not cut it.
            usage += replace(test.usage, model_calls=0)
            if test.estimated or _counted(test.usage) >= words * 0.98:
                self._proven, self._proven_until = words, time.monotonic() + PROOF_SECONDS
                return replace(turn, usage=usage)
        cause = f"cuts prompts: its server kept {test.usage.input_tokens:,} of about {size:,} tokens"
        cut = ModelFault(cause, Remedy.NONE, _REMEDY.format(self._settings.context_tokens), code="prompt_cut")
        cut.spent = replace(usage, model_calls=0)
        raise cut

    def _is_in_doubt(self, turn: Turn, size: int) -> bool:
        if (
            turn.estimated
            or size <= SMALLEST_WINDOW
            or (size <= self._proven and time.monotonic() < self._proven_until)
        ):
            return False
        counted = _counted(turn.usage)
        # A server that cuts a prompt keeps at least half of its window, so a count below that is no sign of a cut.
        is_low = SMALLEST_WINDOW // 2 <= counted < size // 2
        return self._settings.quirks.cuts_prompts or is_low or _fills_a_window(counted)

    async def _send_filler(self, snapshot: Snapshot, words: int) -> Turn:
        chat = self._open_chat(self._settings.model_copy(update={"max_tokens": 16, "temperature": None}))
        bare = Snapshot(model=None, prompt="Reply with OK.", skills=(), tools=(), budget=snapshot.budget)
        return await chat.reply(bare, [Prompt(" ".join(random.choices(_WORDS, k=words)))], lambda _: None)


def _counted(usage: Usage) -> int:
    """Cached tokens are usually a part of the input. Where there are more of them, they were counted apart."""
    return usage.input_tokens + (usage.cached_tokens if usage.cached_tokens > usage.input_tokens else 0)


def _fills_a_window(tokens: int) -> bool:
    """A window is nearly always a power of two, and a prompt that was cut to fit ends within a few tokens of it."""
    return tokens > SMALLEST_WINDOW and 2 ** (tokens - 1).bit_length() - tokens <= 2
