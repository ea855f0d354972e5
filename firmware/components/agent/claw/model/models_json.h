// Code generated from models.json by `go tool mage generate`. DO NOT EDIT.

#pragma once

// clang-format off
static const char models_json[] =
    "{\"version\": 1, \"models\": [\n"
    "  {\"backend\": \"anthropic\", \"id\": \"claude-fable-5-2\", \"thinking\": \"always\"},\n"
    "  {\"backend\": \"anthropic\", \"id\": \"claude-opus-5-5\", \"thinking\": \"always\"},\n"
    "  {\"backend\": \"anthropic\", \"id\": \"claude-sonnet-5-5\", \"thinking\": \"between_tools\"},\n"
    "  {\"backend\": \"anthropic\", \"id\": \"claude-haiku-5-5\", \"about\": \"small and quick\"},\n"
    "  {\"backend\": \"anthropic\", \"id\": \"claude-sonnet-5\"},\n"
    "  {\"backend\": \"anthropic\", \"id\": \"claude-opus-4-8\"},\n"
    "  {\"backend\": \"anthropic\", \"id\": \"claude-sonnet-4-6\"},\n"
    "  {\"backend\": \"anthropic\", \"id\": \"claude-opus-4-5\", \"thinking\": \"budget\"},\n"
    "  {\"backend\": \"anthropic\", \"id\": \"claude-haiku-4-5\", \"thinking\": \"budget\"},\n"
    "  {\"backend\": \"openai\", \"id\": \"gpt-6-astra\", \"thinking\": \"always\"},\n"
    "  {\"backend\": \"openai\", \"id\": \"gpt-6.1-sol\", \"thinking\": \"always\"},\n"
    "  {\"backend\": \"openai\", \"id\": \"gpt-6-luna\", \"about\": \"small and quick\"},\n"
    "  {\"backend\": \"openai\", \"id\": \"gpt-5.4\"},\n"
    "  {\"backend\": \"openai\", \"id\": \"gpt-5.4-mini\"},\n"
    "  {\"backend\": \"openrouter\", \"id\": \"anthropic/claude-haiku-4.5\"},\n"
    "  {\"backend\": \"openrouter\", \"id\": \"openai/gpt-5.4-mini\"},\n"
    "  {\"backend\": \"gemini\", \"id\": \"gemini-3.8-flash\", \"thinking\": \"always\"},\n"
    "  {\"backend\": \"gemini\", \"id\": \"gemini-3.5-flash\"},\n"
    "  {\"backend\": \"gemini\", \"id\": \"gemini-3.5-flash-lite\", \"about\": \"small and quick\"},\n"
    "  {\"backend\": \"gemini\", \"id\": \"gemini-2.5-flash-lite\", \"thinking\": \"budget\"},\n"
    "  {\"backend\": \"ollama\", \"id\": \"qwen3\", \"about\": \"pull it first\"},\n"
    "  {\"backend\": \"llamacpp\", \"id\": \"default\", \"about\": \"whichever the server has loaded\"}\n"
    "]}\n";
