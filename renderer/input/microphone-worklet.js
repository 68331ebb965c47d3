/* global AudioWorkletProcessor, registerProcessor */
// Runs on the audio thread, and passes the microphone's samples on.
registerProcessor(
  'microphone',
  class extends AudioWorkletProcessor {
    process([[samples]]) {
      if (samples) this.port.postMessage(samples);
      return true;
    }
  },
);
