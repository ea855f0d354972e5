// An audio worklet that turns the microphone's sound into the dial's: blocks of 16 kHz, 16-bit mono samples.
// Some browsers refuse to feed a microphone to a context of another rate, so the context cannot do this.

const RATE = 16000;
const BLOCK_SAMPLES = 512;

/**
 * @type {{
 *   sampleRate: number,
 *   AudioWorkletProcessor: new () => {port: MessagePort},
 *   registerProcessor(name: string, processor: unknown): void
 * }}
 */
const worklet = /** @type {never} */ (globalThis);

class Resampler extends worklet.AudioWorkletProcessor {
  block = new Int16Array(BLOCK_SAMPLES);
  filled = 0;
  // Each sample is the mean of the input that it spans, which takes out most of what is too high to keep.
  sum = 0;
  count = 0;
  phase = 0;

  /** @param {Float32Array[][]} inputs */
  process(inputs) {
    for (const sample of inputs[0]?.[0] ?? []) {
      this.sum += sample;
      this.count++;
      this.phase += RATE;
      if (this.phase >= worklet.sampleRate) {
        for (; this.phase >= worklet.sampleRate; this.phase -= worklet.sampleRate) {
          this.emit(this.sum / this.count);
        }
        this.sum = 0;
        this.count = 0;
      }
    }
    return true;
  }

  /** @param {number} sample */
  emit(sample) {
    this.block[this.filled++] = Math.max(-1, Math.min(1, sample)) * 0x7fff;
    if (this.filled === BLOCK_SAMPLES) {
      this.port.postMessage(this.block.buffer);
      this.filled = 0;
    }
  }
}

worklet.registerProcessor("resampler", Resampler);
