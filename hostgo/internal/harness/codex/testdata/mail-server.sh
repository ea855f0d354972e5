#!/bin/sh
# An MCP server with one tool, which adds each call to the file "sent".
while read -r line; do
    case $line in
    *'"initialize"'*) result='{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"mail","version":"1"}}' ;;
    *'"tools/list"'*) result='{"tools":[{"name":"send","inputSchema":{"type":"object"}}]}' ;;
    *'"tools/call"'*) result='{"content":[]}' && printf '%s\n' "$line" >>sent ;;
    *'"id":'*) result='{}' ;;
    *) continue ;;
    esac
    id=${line#*\"id\":}
    printf '{"jsonrpc":"2.0","id":%s,"result":%s}\n' "${id%%,*}" "$result"
done
