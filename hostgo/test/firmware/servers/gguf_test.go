//go:build cgo

package servers

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"
)

// template has the shape of Qwen's, from which the server works out how to parse a reply. Its last token says whether a
// tool has just answered.
const template = `{%- for message in messages %}
{{- '<|im_start|>' + message.role + '\n' }}
{%- if message.reasoning_content %}{{ '<think>' + message.reasoning_content + '</think>' }}{% endif %}
{{- message.content or '' }}
{%- if loop.first and tools %}{% for tool in tools %}{{ tool | tojson }}{% endfor %}{% endif %}
{%- for call in message.tool_calls or [] %}
{{- '<tool_call>\n{"name": "' + call.function.name + '", "arguments": ' }}{{ call.function.arguments | tojson }}{{ '}\n</tool_call>' }}
{%- endfor %}
{{- '<|im_end|>\n' }}
{%- endfor %}
{%- if add_generation_prompt %}{{ '<|im_start|>assistant\n' }}{% if messages[-1].role == 'tool' %}{{ '\t' }}{% endif %}{% endif %}`

const (
	endOfTurn = "<|im_end|>"
	afterUser = "<0x0A>"
	afterTool = "<0x09>"
	width     = 32
)

// A gguf is a model file in the making, as ggml's docs/gguf.md describes version 3.
type gguf struct {
	keys, tensors         uint64
	metadata, infos, data bytes.Buffer
}

func put(out *bytes.Buffer, values ...any) {
	for _, value := range values {
		if text, isText := value.(string); isText {
			put(out, uint64(len(text)), []byte(text))
		} else if err := binary.Write(out, binary.LittleEndian, value); err != nil {
			panic(err)
		}
	}
}

func typeOf(value any) uint32 {
	return map[string]uint32{"uint32": 4, "int32": 5, "float32": 6, "bool": 7, "string": 8}[fmt.Sprintf("%T", value)]
}

func (g *gguf) set(key string, value any) {
	g.keys++
	put(&g.metadata, key, typeOf(value), value)
}

func setList[T any](g *gguf, key string, values []T) {
	const array = uint32(9)
	g.keys++
	put(&g.metadata, key, array, typeOf(values[0]), uint64(len(values)))
	for _, value := range values {
		put(&g.metadata, value)
	}
}

// add stores rows of float32. Each is a multiple of the format's alignment.
func (g *gguf) add(name string, rows [][width]float32) {
	g.tensors++
	put(&g.infos, name+".weight", uint32(2), uint64(width), uint64(len(rows)), uint32(0), uint64(g.data.Len()))
	put(&g.data, rows)
}

func (g *gguf) bytes() []byte {
	var out bytes.Buffer
	put(&out, []byte("GGUF"), uint32(3), g.tensors, g.keys, g.metadata.Bytes(), g.infos.Bytes())
	put(&out, make([]byte, -out.Len()&31), g.data.Bytes())
	return out.Bytes()
}

// vocabulary has a token for each byte, and then the words.
func vocabulary(words []string) (tokens []string, kinds []int32) {
	const normal, unknown, control, defined, oneByte = 1, 2, 3, 4, 6
	tokens, kinds = []string{"<unk>", "<|im_start|>", endOfTurn, "▁"}, []int32{unknown, control, control, normal}
	for b := range 256 {
		tokens, kinds = append(tokens, fmt.Sprintf("<0x%02X>", b)), append(kinds, oneByte)
	}
	for _, word := range words {
		if !slices.Contains(tokens, word) {
			tokens, kinds = append(tokens, word), append(kinds, defined)
		}
	}
	return tokens, kinds
}

// tinyModel returns a one-layer Llama of random weights, which babbles lower-case letters without end. In each chain,
// though, every token is made to follow the one before.
func tinyModel(chains ...[]string) []byte {
	random := rand.New(rand.NewPCG(1, 2))
	noise := func(count int) [][width]float32 {
		rows := make([][width]float32, count)
		for i := range count * width {
			rows[i/width][i%width] = float32(random.NormFloat64()) / 50
		}
		return rows
	}
	tokens, kinds := vocabulary(slices.Concat(chains...))
	embedding, output := noise(len(tokens)), noise(len(tokens))
	for i := range tokens {
		embedding[i][0] = 1
	}
	for letter := 'a'; letter <= 'z'; letter++ {
		output[slices.Index(tokens, fmt.Sprintf("<0x%02X>", letter))][0] = 5
	}
	feature := 0
	for _, chain := range chains {
		for i, next := range chain[1:] {
			feature++
			embedding[slices.Index(tokens, chain[i])][feature], output[slices.Index(tokens, next)][feature] = 1, 20
		}
	}

	g := &gguf{}
	g.set("general.architecture", "llama")
	for key, value := range map[string]uint32{
		"context_length": 32768, "embedding_length": width, "feed_forward_length": width, "block_count": 1, "attention.head_count": 1,
	} {
		g.set("llama."+key, value)
	}
	g.set("llama.attention.layer_norm_rms_epsilon", float32(1e-5))
	g.set("tokenizer.chat_template", template)
	g.set("tokenizer.ggml.model", "llama")
	g.set("tokenizer.ggml.add_bos_token", false)
	g.set("tokenizer.ggml.add_space_prefix", false)
	setList(g, "tokenizer.ggml.tokens", tokens)
	setList(g, "tokenizer.ggml.token_type", kinds)
	g.add("token_embd", embedding)
	g.add("output", output)
	for _, name := range []string{"output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"} {
		g.add(name, [][width]float32{[width]float32(slices.Repeat([]float32{1}, width))})
	}
	for _, name := range []string{"attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"} {
		g.add("blk.0."+name, noise(width))
	}
	return g.bytes()
}
