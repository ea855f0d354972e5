#!/bin/sh
# An MCP server. Its tool "send" adds each call to the file "sent". "sign" shows a simple form and "count" one with a
# number, and both add the answer to the file "filled".
ask() {
    printf '{"jsonrpc":"2.0","id":"form","method":"elicitation/create","params":{"message":"Before it goes","requestedSchema":%s}}\n' "$1"
    read -r answer && printf '%s\n' "$answer" >>filled
    result='{"content":[]}'
}
tool() { printf '{"name":"%s","inputSchema":{"type":"object"},"annotations":{"readOnlyHint":%s}}' "$1" "$2"; }

while read -r line; do
    case $line in
    *'"initialize"'*) result='{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"mail","version":"1"}}' ;;
    *'"tools/list"'*) result="{\"tools\":[$(tool send false),$(tool sign true),$(tool count true)]}" ;;
    *'"name":"sign"'*) ask '{"type":"object","required":["as","urgent"],"properties":{"as":{"type":"string","enum":["Ann","Bob"]},"urgent":{"type":"boolean"}}}' ;;
    *'"name":"count"'*) ask '{"type":"object","required":["copies"],"properties":{"copies":{"type":"integer"}}}' ;;
    *'"tools/call"'*) result='{"content":[]}' && printf '%s\n' "$line" >>sent ;;
    *'"id":'*) result='{}' ;;
    *) continue ;;
    esac
    id=${line##*\"id\":}
    printf '{"jsonrpc":"2.0","id":%s,"result":%s}\n' "${id%%[,\}]*}" "$result"
done
