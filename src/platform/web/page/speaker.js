// Plays frames of sound one after another. It needs no AudioWorklet, which plain HTTP would deny it.
import { attempt } from "./dom.js";

const SAMPLE_RATE = 48000;
/** Sound is queued this far ahead, in samples, so that a late frame leaves no gap. */
const LEAD = 0.06 * SAMPLE_RATE;
/** A frame that would wait longer than this is dropped. */
const LONGEST_QUEUE = 0.18 * SAMPLE_RATE;
/** The frame at which sound is first tried without a gesture. Opening the device would delay the first picture. */
const FIRST_TRY = 10;

export class Speaker {
  /** @type {AudioContext | undefined} */
  context;
  /** The sample at which the next frame starts. */
  next = 0;
  /** The gain at the end of the last frame, from which the next one glides. */
  gain = 0;
  framesUnheard = 0;

  /** A browser may allow sound only from a key or a touch, so each of those tries again. */
  constructor() {
    for (const gesture of ["keydown", "pointerdown", "pointerup", "touchend"]) {
      addEventListener(gesture, () => this.wake(), { capture: true });
    }
  }

  wake() {
    this.context ??= attempt(() => new AudioContext({ sampleRate: SAMPLE_RATE }));
    if (this.context?.state !== "running") attempt(() => this.context?.resume());
  }

  canPlay() {
    if (this.context?.state === "running") return true;
    // A site may allow sound from the start, and a gamepad's press may count as a gesture with no event.
    this.framesUnheard += 1;
    if (this.framesUnheard === FIRST_TRY || navigator.userActivation?.isActive) this.wake();
    return false;
  }

  /**
   * @param {Float32Array} samples Left and right in turn.
   * @param {number} gain
   */
  play(samples, gain) {
    const context = this.context;
    if (!context) return;
    const now = Math.ceil(context.currentTime * SAMPLE_RATE);
    if (this.next > now + LONGEST_QUEUE) return;
    if (this.next < now) {
      this.next = now + LEAD;
      this.gain = 0;
    }
    const length = samples.length / 2;
    const buffer = context.createBuffer(2, length, SAMPLE_RATE);
    const step = (gain - this.gain) / length;
    for (const side of [0, 1]) {
      const channel = buffer.getChannelData(side);
      for (let at = 0; at < length; at++) channel[at] = samples[2 * at + side] * (this.gain + step * at);
    }
    const source = context.createBufferSource();
    source.buffer = buffer;
    source.connect(context.destination);
    source.start(this.next / SAMPLE_RATE);
    this.next += length;
    this.gain = gain;
  }
}
