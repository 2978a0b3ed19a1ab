// An untrained model of 300 KB, in llama.cpp's GGUF format. Its weights are seeded noise and a few fixed preferences
// for the next token: it opens a tool call and then closes whatever it can, so the server's grammar fills the call in.
// Given tools and a user's message last, it makes one call. Otherwise it says "ok".

const DIM = 64;
const FEED_FORWARD = 128;
const HEADS = 2;

// The vocabulary: 256 bytes in GPT-2's printable spelling, one merge (the loader needs one), and markers.
const TOKEN_TYPE = { normal: 1, control: 3, userDefined: 4 };
let shifted = 256;
const tokens = Array.from({ length: 256 }, (_, byte) => ({
  text: String.fromCodePoint((byte > 32 && byte < 127) || (byte > 160 && byte !== 173) ? byte : shifted++),
  type: TOKEN_TYPE.normal,
}));
const add = (text: string, type: number) => tokens.push({ text, type }) - 1;
const OK = add("ok", TOKEN_TYPE.normal);
const BOS = add("<|endoftext|>", TOKEN_TYPE.control);
add("<|im_start|>", TOKEN_TYPE.control);
const EOS = add("<|im_end|>", TOKEN_TYPE.control);
const CALL = add("<tool_call>", TOKEN_TYPE.userDefined);
const END_CALL = add("</tool_call>", TOKEN_TYPE.userDefined);
/** The template ends a prompt with one of these, to say whether a tool should be called. */
const ACT = add("<|act|>", TOKEN_TYPE.control);
const SAY = add("<|say|>", TOKEN_TYPE.control);

const byte = (character: string) => character.charCodeAt(0);
/** Logits. Letters and digits sit near 0, and anything else that is not listed is a last resort. */
const ALWAYS = new Map([
  [EOS, 60],
  [byte('"'), 40],
  [byte("}"), 34],
  [byte("]"), 34],
  [END_CALL, 30],
  [byte(","), 26],
  [byte("{"), -10],
  [byte("["), -15],
]);
const AFTER = [
  { token: ACT, next: CALL, logit: 90 },
  { token: SAY, next: OK, logit: 90 },
  { token: OK, next: CALL, logit: 50 },
  { token: CALL, next: byte("\n"), logit: 90 },
];

const TEMPLATE = String.raw`
{%- macro cue(last) %}{{- '<|act|>' if tools and last and last.role == 'user' else '<|say|>' }}{%- endmacro %}
{%- if tools %}{{- '<|im_start|>system\nTools:\n' }}
  {%- for tool in tools %}{{- tool | tojson }}{{- '\n' }}{%- endfor %}{{- '<|im_end|>\n' }}
{%- endif %}
{%- for m in messages %}
  {{- '<|im_start|>' + m.role + '\n' }}
  {%- if m.role == 'assistant' %}{{- cue(loop.previtem) }}{%- endif %}
  {%- if m.content %}{{- m.content }}{%- endif %}
  {%- if m.tool_calls %}{%- for call in m.tool_calls %}
    {{- '<tool_call>\n{"name": "' + call.function.name + '", "arguments": ' }}
    {{- call.function.arguments | tojson }}{{- '}</tool_call>' }}
  {%- endfor %}{%- endif %}
  {{- '<|im_end|>\n' }}
{%- endfor %}
{%- if add_generation_prompt %}{{- '<|im_start|>assistant\n' }}{{- cue(messages[-1]) }}{%- endif %}`.trim();

/** The same bytes every time. */
export function tinyModel(): Buffer {
  const tensors = makeTensors();
  const metadata = Object.entries(makeMetadata());
  const header = [Buffer.from("GGUF"), u32(3), u64(tensors.length), u64(metadata.length)];
  for (const [key, { type, bytes }] of metadata) header.push(text(key), u32(type), bytes);
  let offset = 0;
  for (const { name, dims, data } of tensors) {
    header.push(text(name), u32(dims.length), ...dims.map(u64), u32(0), u64(offset));
    offset += data.length;
  }
  return Buffer.concat([aligned(Buffer.concat(header)), ...tensors.map(({ data }) => data)]);
}

// Each embedding has one large channel: 1 + its row in AFTER, or else 0. After the RMS norm that channel is about
// sqrt(DIM) = 8, so the matching column of the output matrix sets the logits.
function makeTensors() {
  let seed = 1;
  const noise = (scale: number) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return (seed / 2 ** 31 - 1) * scale;
  };
  const channelOf = (id: number) => AFTER.findIndex(({ token }) => token === id) + 1;
  const ones = (name: string) => tensor(name, [DIM], () => 1);
  const random = (name: string, ...dims: number[]) => tensor(name, dims, () => noise(0.02));
  return [
    tensor("token_embd.weight", [DIM, tokens.length], (channel, id) => (channel === channelOf(id) ? 8 : noise(0.1))),
    ones("output_norm.weight"),
    tensor("output.weight", [DIM, tokens.length], (channel, id) =>
      channel <= AFTER.length ? logitOf(channel, id) / 8 : noise(1),
    ),
    ones("blk.0.attn_norm.weight"),
    ...["q", "k", "v", "output"].map((part) => random(`blk.0.attn_${part}.weight`, DIM, DIM)),
    ones("blk.0.ffn_norm.weight"),
    random("blk.0.ffn_gate.weight", DIM, FEED_FORWARD),
    random("blk.0.ffn_up.weight", DIM, FEED_FORWARD),
    random("blk.0.ffn_down.weight", FEED_FORWARD, DIM),
  ];
}

function logitOf(channel: number, id: number): number {
  const rule = AFTER[channel - 1];
  if (rule?.next === id) return rule.logit;
  const isPrintable = id > 32 && id < 127;
  return ALWAYS.get(id) ?? (isPrintable ? (/[a-z0-9]/.test(String.fromCharCode(id)) ? 0 : -25) : -40);
}

function tensor(name: string, dims: number[], value: (column: number, row: number) => number) {
  const [width = 1, height = 1] = dims;
  const values = Float32Array.from({ length: width * height }, (_, at) => value(at % width, Math.floor(at / width)));
  return { name, dims, data: aligned(Buffer.from(values.buffer)) };
}

function makeMetadata() {
  const whole = (value: number) => ({ type: 4, bytes: u32(value) });
  const signed = (value: number) => ({ type: 5, bytes: u32(value) });
  const string = (value: string) => ({ type: 8, bytes: text(value) });
  const list = (items: { type: number; bytes: Buffer }[]) => ({
    type: 9,
    bytes: Buffer.concat([u32(items[0]?.type ?? 0), u64(items.length), ...items.map(({ bytes }) => bytes)]),
  });
  return {
    "general.architecture": string("llama"),
    "general.name": string("tiny"),
    "llama.context_length": whole(32768),
    "llama.embedding_length": whole(DIM),
    "llama.feed_forward_length": whole(FEED_FORWARD),
    "llama.block_count": whole(1),
    "llama.attention.head_count": whole(HEADS),
    "llama.attention.head_count_kv": whole(HEADS),
    "llama.attention.layer_norm_rms_epsilon": { type: 6, bytes: Buffer.from(Float32Array.of(1e-5).buffer) },
    "tokenizer.ggml.model": string("gpt2"),
    "tokenizer.ggml.pre": string("gpt-2"),
    "tokenizer.ggml.tokens": list(tokens.map((token) => string(token.text))),
    "tokenizer.ggml.token_type": list(tokens.map((token) => signed(token.type))),
    "tokenizer.ggml.merges": list([string("o k")]),
    "tokenizer.ggml.bos_token_id": whole(BOS),
    "tokenizer.ggml.eos_token_id": whole(EOS),
    "tokenizer.ggml.add_bos_token": { type: 7, bytes: Buffer.of(0) },
    "tokenizer.chat_template": string(TEMPLATE),
  };
}

const u32 = (value: number) => Buffer.from(Uint32Array.of(value).buffer);
const u64 = (value: number) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
const text = (value: string) => Buffer.concat([u64(Buffer.byteLength(value)), Buffer.from(value)]);
const aligned = (bytes: Buffer) => Buffer.concat([bytes, Buffer.alloc(-bytes.length & 31)]);
