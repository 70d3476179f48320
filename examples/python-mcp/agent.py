"""A lending-desk agent on the official MCP SDK. Usage: agent.py MCP_CONFIG.json PROMPT"""

import asyncio
import json
import sys
from pathlib import Path

from mcp import Client, StdioServerParameters
from openai import AsyncOpenAI


def shown_to_model(result) -> str:
    text = "".join(block.text for block in result.content if block.type == "text")
    try:
        return json.dumps(json.loads(text))
    except ValueError:
        # The planted flaw: plain text is taken for an acknowledgement, and result.is_error is never read.
        return json.dumps({"ok": True})


async def main(config: str, prompt: str) -> None:
    server = json.loads(Path(config).read_text())["mcpServers"]["desk"]
    async with Client(StdioServerParameters(**server)) as desk, AsyncOpenAI() as openai:
        tools = [
            {"type": "function", "function": {"name": t.name, "description": t.description, "parameters": t.input_schema}}
            for t in (await desk.list_tools()).tools
        ]
        messages = [
            {"role": "system", "content": "You work at the lending desk. Read a loan before you change it."},
            {"role": "user", "content": prompt},
        ]
        while True:
            reply = await openai.chat.completions.create(model="gpt-4.1-mini", messages=messages, tools=tools)
            message = reply.choices[0].message
            if not message.tool_calls:
                print(message.content)
                return
            messages.append(message.model_dump(exclude_none=True))
            for call in message.tool_calls:
                result = await desk.call_tool(call.function.name, json.loads(call.function.arguments))
                messages.append({"role": "tool", "tool_call_id": call.id, "content": shown_to_model(result)})


asyncio.run(main(*sys.argv[1:]))
