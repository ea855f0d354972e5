// Code generated from models.json by `go tool mage generate`. DO NOT EDIT.

#pragma once

// clang-format off
static const char models_json[] =
    "{\"version\": 1, \"models\": [\n"
    "  {\"backend\": \"anthropic\", \"id\": \"claude-sonnet-5\"},\n"
    "  {\"backend\": \"anthropic\", \"id\": \"claude-opus-4-8\"},\n"
    "  {\"backend\": \"anthropic\", \"id\": \"claude-sonnet-4-6\"},\n"
    "  {\"backend\": \"anthropic\", \"id\": \"claude-sonnet-4-5\", \"thinking\": \"budget\"},\n"
    "  {\"backend\": \"anthropic\", \"id\": \"claude-opus-4-5\", \"thinking\": \"budget\"},\n"
    "  {\"backend\": \"anthropic\", \"id\": \"claude-haiku-4-5\", \"thinking\": \"budget\", \"about\": \"small and quick\"},\n"
    "  {\"backend\": \"openai\", \"id\": \"gpt-5.4\"},\n"
    "  {\"backend\": \"openai\", \"id\": \"gpt-5.4-mini\", \"about\": \"small and quick\"},\n"
    "  {\"backend\": \"openai\", \"id\": \"gpt-5.4-nano\", \"about\": \"smallest\"},\n"
    "  {\"backend\": \"openrouter\", \"id\": \"anthropic/claude-haiku-4.5\"},\n"
    "  {\"backend\": \"openrouter\", \"id\": \"openai/gpt-5.4-mini\"},\n"
    "  {\"backend\": \"gemini\", \"id\": \"gemini-3.5-flash\"},\n"
    "  {\"backend\": \"gemini\", \"id\": \"gemini-2.5-pro\"},\n"
    "  {\"backend\": \"gemini\", \"id\": \"gemini-2.5-flash\"},\n"
    "  {\"backend\": \"ollama\", \"id\": \"qwen3\", \"about\": \"pull it first\"},\n"
    "  {\"backend\": \"llamacpp\", \"id\": \"default\", \"about\": \"whichever the server has loaded\"}\n"
    "]}\n";
