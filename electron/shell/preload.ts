import { contextBridge, ipcRenderer, webUtils } from 'electron';
import type { Bridge } from '../api/methods/desk.ts';

const bridge: Bridge = {
  call: (table, name, input) => ipcRenderer.invoke('call', table, name, input),
  listen: (listener) =>
    void ipcRenderer.on('event', (_event, payload: Parameters<typeof listener>[0]) => listener(payload)),
  pathOf: (file) => webUtils.getPathForFile(file),
};

contextBridge.exposeInMainWorld('pickle', bridge);
