"""A caller that knows only the tools, on the SDK's own client."""

import base64
import re


class Caller:
    def __init__(self, client):
        self.client, self.texts, self.pictures = client, [], []

    async def call(self, tool, **arguments):
        """The answer's text. The call must not be a tool error."""
        return await self._text(tool, arguments, is_error=False)

    async def refused(self, tool, **arguments):
        return await self._text(tool, arguments, is_error=True)

    async def passes(self, tool, **arguments):
        text = await self.call(tool, **arguments)
        assert "\nPASSED, step" in text, text
        return text

    async def tap(self, ref):
        return await self.passes("do", action="tap", ref=ref)

    async def _text(self, tool, arguments, is_error):
        result = await self.client.call_tool(tool, arguments)
        text, *pictures = result.content
        self.texts.append(text.text)
        self.pictures += [base64.b64decode(each.data) for each in pictures]
        assert result.is_error is is_error, text.text
        return text.text


def refs(text, words):
    """The refs of the lines that have these words, except the lines that a diff removes."""
    lines = [line for line in text.splitlines() if words in line and not line.startswith("-")]
    return [ref for line in lines for ref in re.findall(r"\[(e\d+)\]", line)]
