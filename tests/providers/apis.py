"""Each API's replies, and the check of its requests. Both are held to the types in its official SDK.

Every reply reports 100 prompt tokens, 60 of them cached, and 7 of output. A call is a name and its arguments' text.
"""

import json
import types
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Annotated, Literal, Union, get_args, get_origin

from pydantic import TypeAdapter
from typing_extensions import get_type_hints, is_typeddict

from tests.providers.support import Response

SIGNATURE = "c2lnbmVk"
adapter = cache(TypeAdapter)


@cache
def fields_of(kind):
    required = {name for name, hint in get_type_hints(kind, include_extras=True).items() if "Required[" in str(hint)}
    return get_type_hints(kind), required


def fits(value, hint):
    """The SDKs type requests as ``TypedDict``s, which pydantic checks lazily and lets unknown keys into."""
    origin, inner = get_origin(hint), get_args(hint)
    if is_typeddict(hint):
        hints, required = fields_of(hint)
        known = isinstance(value, dict) and required <= value.keys() <= hints.keys()
        return known and all(fits(item, hints[name]) for name, item in value.items())
    if origin in (Union, types.UnionType):
        return any(fits(value, each) for each in inner)
    if origin is Annotated:
        return fits(value, inner[0])
    if origin is Literal:
        return value in inner
    if origin in (list, Iterable, Sequence):
        return isinstance(value, list) and all(fits(item, inner[0]) for item in value)
    return isinstance(value, int | float if hint is float else dict if origin is dict else hint)


def halves(text):
    return [text[: len(text) // 2], text[len(text) // 2 :]] if text else []


def server_sent(events):
    def name(event):
        return f"event: {event['type']}\n" if "type" in event else ""

    return [f"{name(event)}data: {json.dumps(event, ensure_ascii=False)}\n\n".encode() for event in events]


class Chat:
    kind, flavour = "openai", None
    base, path = "/v1", "/v1/chat/completions"
    key_header = "authorization"
    listing = ("/v1/models", {"data": [{"id": "m", "max_model_len": 9000}]})
    beyond_the_sdk = ("top_k", "min_p", "repeat_penalty", "chat_template_kwargs", "thinking_budget_tokens")

    def events(self, thinking="", text="", calls=(), cut_off=False):
        from openai.types.chat import ChatCompletionChunk

        deltas = [{"reasoning_content": half} for half in halves(thinking)] + [{"content": h} for h in halves(text)]
        for index, (name, arguments) in enumerate(calls):
            deltas.append({"tool_calls": [{"index": index, "id": f"call_{index}", "function": {"name": name}}]})
            deltas += [{"tool_calls": [{"index": index, "function": {"arguments": h}}]} for h in halves(arguments)]
        bodies = [{"choices": [{"index": 0, "delta": delta}]} for delta in deltas]
        bodies.append({"choices": [{"index": 0, "delta": {}, "finish_reason": "length" if cut_off else "stop"}]})
        usage = {"prompt_tokens": 100, "completion_tokens": 7, "total_tokens": 107}
        bodies.append({"choices": [], "usage": {**usage, "prompt_tokens_details": {"cached_tokens": 60}}})
        events = [
            {"id": "c", "object": "chat.completion.chunk", "created": 1234567890, "model": "m", **b} for b in bodies
        ]
        return [event for event in events if ChatCompletionChunk.model_validate(event)]

    def stream(self, events):
        return Response([*server_sent(events), b"data: [DONE]\n\n"])

    def check(self, body):
        from openai.types.chat.completion_create_params import CompletionCreateParamsStreaming

        messages = [{k: v for k, v in message.items() if k != "reasoning_content"} for message in body["messages"]]
        standard = {name: value for name, value in body.items() if name not in self.beyond_the_sdk}
        assert fits({**standard, "messages": messages}, CompletionCreateParamsStreaming), body


class Responses:
    kind, flavour = "openai", "responses"
    base, path = "/v1", "/v1/responses"
    key_header = "authorization"
    listing = ("/v1/models", {"data": [{"id": "m", "created": 1}, {"id": "text-embedding-3-small", "created": 2}]})

    def events(self, thinking="", text="", calls=(), cut_off=False):
        from openai.types.responses import ResponseStreamEvent

        events = [{"type": "reasoning_summary_text.delta", "delta": h, "summary_index": 0} for h in halves(thinking)]
        if thinking:
            summary = [{"type": "summary_text", "text": thinking}]
            item = {"type": "reasoning", "id": "rs_1", "summary": summary, "encrypted_content": SIGNATURE}
            events.append({"type": "output_item.done", "item": item})
        events += [{"type": "output_text.delta", "delta": h, "content_index": 0, "logprobs": []} for h in halves(text)]
        if text:
            item = {"type": "message", "id": "m", "role": "assistant", "status": "completed", "content": []}
            events.append({"type": "output_item.done", "item": {**item, "phase": "commentary"}})
        for index, (name, arguments) in enumerate(calls):
            item = {"type": "function_call", "call_id": f"call_{index}", "name": name, "arguments": ""}
            status = "incomplete" if cut_off and index == len(calls) - 1 else "completed"
            events.append({"type": "output_item.added", "item": item})
            events.append({"type": "output_item.done", "item": {**item, "arguments": arguments, "status": status}})
        response = {
            "id": "r",
            "object": "response",
            "created_at": 1,
            "model": "m",
            "output": [],
            "parallel_tool_calls": True,
            "tool_choice": "auto",
            "tools": [],
            "incomplete_details": {"reason": "max_output_tokens"} if cut_off else None,
            "usage": {
                "input_tokens": 100,
                "output_tokens": 7,
                "total_tokens": 107,
                "input_tokens_details": {"cached_tokens": 60, "cache_write_tokens": 0},
                "output_tokens_details": {"reasoning_tokens": 2},
            },
        }
        events.append({"type": "incomplete" if cut_off else "completed", "response": response})
        shared = {"item_id": "i", "output_index": 0, "sequence_number": 0}
        events = [{**event, **shared, "type": f"response.{event['type']}"} for event in events]
        return [event for event in events if adapter(ResponseStreamEvent).validate_python(event)]

    def stream(self, events):
        return Response(server_sent(events))

    def check(self, body):
        from openai.types.responses.response_create_params import ResponseCreateParamsStreaming

        assert fits(body, ResponseCreateParamsStreaming), body


class Anthropic:
    kind, flavour = "anthropic", None
    base, path = "", "/v1/messages"
    key_header = "x-api-key"
    listing = ("/v1/models", {"data": [{"id": "m", "max_input_tokens": 9000}]})
    beyond_the_sdk = ("temperature", "top_p", "top_k")
    """Only older models take these."""

    def events(self, thinking="", text="", calls=(), cut_off=False):
        from anthropic.types import RawMessageStreamEvent

        blocks = []
        if thinking:
            deltas = [{"type": "thinking_delta", "thinking": half} for half in halves(thinking)]
            deltas.append({"type": "signature_delta", "signature": SIGNATURE})
            blocks.append(({"type": "thinking", "thinking": "", "signature": ""}, deltas))
            blocks.append(({"type": "redacted_thinking", "data": "hidden"}, []))
        if text:
            blocks.append(({"type": "text", "text": ""}, [{"type": "text_delta", "text": h} for h in halves(text)]))
        for index, (name, arguments) in enumerate(calls):
            deltas = [{"type": "input_json_delta", "partial_json": half} for half in halves(arguments)]
            blocks.append(({"type": "tool_use", "id": f"call_{index}", "name": name, "input": {}}, deltas))
        usage = {"input_tokens": 30, "cache_creation_input_tokens": 10, "cache_read_input_tokens": 60}
        message = {"id": "m", "type": "message", "role": "assistant", "model": "m", "content": []}
        events = [{"type": "message_start", "message": {**message, "usage": {**usage, "output_tokens": 1}}}]
        for index, (block, deltas) in enumerate(blocks):
            events.append({"type": "content_block_start", "index": index, "content_block": block})
            events += [{"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas]
            events.append({"type": "content_block_stop", "index": index})
        delta = {"stop_reason": "max_tokens" if cut_off else "end_turn"}
        events.append({"type": "message_delta", "delta": delta, "usage": {"output_tokens": 7, "input_tokens": None}})
        events.append({"type": "message_stop"})
        return [event for event in events if adapter(RawMessageStreamEvent).validate_python(event)]

    def stream(self, events):
        return Response(server_sent([{"type": "ping"}, *events]))

    def check(self, body):
        from anthropic.types.message_create_params import MessageCreateParamsStreaming

        standard = {name: value for name, value in body.items() if name not in self.beyond_the_sdk}
        assert fits(standard, MessageCreateParamsStreaming), body


class Gemini:
    kind, flavour = "gemini", None
    base, path = "", "/v1beta/models/m:streamGenerateContent?alt=sse"
    key_header = "x-goog-api-key"
    listing = (
        "/v1beta/models",
        {
            "models": [
                {"name": "models/m", "supportedGenerationMethods": ["generateContent"]},
                {"name": "models/e", "supportedGenerationMethods": ["embedContent"]},
            ]
        },
    )

    def events(self, thinking="", text="", calls=(), cut_off=False):
        from google.genai.types import GenerateContentResponse

        parts = [{"text": half, "thought": True} for half in halves(thinking)] + [{"text": h} for h in halves(text)]
        called = [{"functionCall": {"name": name, "args": json.loads(text or "{}")}} for name, text in calls]
        if thinking:
            called = called or [{"text": ""}]
            called[0]["thoughtSignature"] = SIGNATURE
        events = [{"candidates": [{"content": {"role": "model", "parts": [part]}}]} for part in (*parts, *called)]
        usage = {"promptTokenCount": 100, "cachedContentTokenCount": 60, "candidatesTokenCount": 5}
        last = {"finishReason": "MAX_TOKENS" if cut_off else "STOP"}
        events.append({"candidates": [last], "usageMetadata": {**usage, "thoughtsTokenCount": 2}})
        return [event for event in events if GenerateContentResponse.model_validate_json(json.dumps(event))]

    def stream(self, events):
        return Response([chunk.replace(b"\n", b"\r\n") for chunk in server_sent(events)])

    def check(self, body):
        from google.genai import types

        kinds = {
            "contents": list[types.Content],
            "systemInstruction": types.Content,
            "tools": list[types.Tool],
            "toolConfig": types.ToolConfig,
            "generationConfig": types.GenerationConfig,
        }
        for name, value in body.items():
            adapter(kinds[name]).validate_json(json.dumps(value))  # these models refuse unknown keys


class Ollama:
    kind, flavour = "ollama", None
    base, path = "", "/api/chat"
    key_header = "authorization"
    listing = ("/api/tags", {"models": [{"name": "m", "model": "m"}]})

    def events(self, thinking="", text="", calls=(), cut_off=False):
        from ollama import ChatResponse

        messages = [{"thinking": half} for half in halves(thinking)] + [{"content": half} for half in halves(text)]
        messages += [{"tool_calls": [{"function": {"name": n, "arguments": json.loads(a or "{}")}}]} for n, a in calls]
        events = [{"message": {"role": "assistant", **message}, "done": False} for message in messages]
        totals = {"done_reason": "length" if cut_off else "stop", "prompt_eval_count": 100, "eval_count": 7}
        events.append({"message": {"role": "assistant", "content": ""}, "done": True, **totals})
        return [event for event in events if ChatResponse.model_validate(event)]

    def stream(self, events):
        lines = [json.dumps(event, ensure_ascii=False).encode() + b"\n" for event in events]
        return Response(lines, headers={"content-type": "application/x-ndjson"})

    def check(self, body):
        from ollama import Message, Options
        from ollama._types import ChatRequest

        def as_objects(message):  # the SDK's Image is written as its base64
            return {**message, "images": [{"value": image} for image in message.get("images", ())]}

        body = {**body, "messages": list(map(as_objects, body["messages"]))}
        assert ChatRequest.model_validate(body) and body.keys() <= ChatRequest.model_fields.keys()
        assert body.get("options", {}).keys() <= {*Options.model_fields, "min_p"}
        assert all(Message.model_validate(message) for message in body["messages"])


APIS = {"chat": Chat(), "responses": Responses(), "anthropic": Anthropic(), "gemini": Gemini(), "ollama": Ollama()}
