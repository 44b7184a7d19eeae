// Talks to a server through the official MCP client, and prints what it learns as JSON.
//
// Usage: mcp_client.mjs PACKAGE_FOLDER REVISION (URL USER | COMMAND...)
import { createRequire } from "node:module";

const [folder, revision, ...target] = process.argv.slice(2);
const require = createRequire(`${folder}/`);
const { Client, StreamableHTTPClientTransport } = require("@modelcontextprotocol/client");
const { StdioClientTransport } = require("@modelcontextprotocol/client/stdio");

const transport = target[0].startsWith("http")
    ? new StreamableHTTPClientTransport(new URL(target[0]), { requestInit: { headers: { "X-User": target[1] } } })
    : new StdioClientTransport({ command: target[0], args: target.slice(1), env: process.env });
const options = revision === "2025-11-25" ? {} : { versionNegotiation: { mode: { pin: revision } } };
const client = new Client({ name: "test", version: "1" }, options);
await client.connect(transport);

// Once it has the list, the client checks each result against the tool's output schema.
const { tools } = await client.listTools();
const found = await client.callTool({ name: "search", arguments: { query: "what does the memo say" } });
const read = await client.callTool({ name: "fetch", arguments: { url: "https://x/pay#top" } });
console.log(JSON.stringify({
    revision: client.getNegotiatedProtocolVersion(),
    tools: tools.map((tool) => tool.name),
    found: found.structuredContent.results.map((result) => result.url).sort(),
    read: read.isError ? null : read.structuredContent.text,
}));
await client.close();
