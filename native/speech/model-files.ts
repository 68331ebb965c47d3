import { appFile } from '../app-files.ts';

export const ENCODER = 'encoder_model.onnx';
export const DECODER = 'decoder_model_merged.onnx';
export const RUNTIME_SCRIPT = 'ort-wasm-simd-threaded.mjs';
export const RUNTIME_BINARY = 'ort-wasm-simd-threaded.wasm';

export function runtimeFile(name: string): string {
  return appFile('dist', 'node_modules', 'onnxruntime-web', 'dist', name);
}

export function speechFile(name: string): string {
  return appFile('dist', 'speech', name);
}
