// A .vsix is a zip of the extension's folder, with the two files that Open Packaging Conventions ask for.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { zipSync } from 'fflate';
import { appFile } from '../app-files.ts';
import { MANIFEST } from './manifest.ts';

const CONTENT_TYPES = {
  cjs: 'application/javascript',
  json: 'application/json',
  png: 'image/png',
  txt: 'text/plain',
  vsixmanifest: 'text/xml',
};

const xml = (body: string): Buffer => Buffer.from(`<?xml version="1.0" encoding="utf-8"?>\n${body}\n`);

function contentTypes(): Buffer {
  const types = Object.entries(CONTENT_TYPES).map(
    ([ending, type]) => `<Default Extension=".${ending}" ContentType="${type}"/>`,
  );
  return xml(
    `<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">${types.join('')}</Types>`,
  );
}

function packageManifest(): Buffer {
  const { name, version, publisher, displayName, description, engines } = MANIFEST;
  return xml(`<PackageManifest Version="2.0.0" xmlns="http://schemas.microsoft.com/developer/vsx-schema/2011">
  <Metadata>
    <Identity Language="en-US" Id="${name}" Version="${version}" Publisher="${publisher}"/>
    <DisplayName>${displayName}</DisplayName>
    <Description>${description}</Description>
    <Properties><Property Id="Microsoft.VisualStudio.Code.Engine" Value="${engines.vscode}"/></Properties>
  </Metadata>
  <Installation><InstallationTarget Id="Microsoft.VisualStudio.Code"/></Installation>
  <Dependencies/>
  <Assets><Asset Type="Microsoft.VisualStudio.Code.Manifest" Path="extension/package.json" Addressable="true"/></Assets>
</PackageManifest>`);
}

async function bundledCode(): Promise<Buffer> {
  const { outputFiles } = await build({
    entryPoints: [appFile('native', 'vscode', 'extension.ts')],
    bundle: true,
    platform: 'node',
    target: 'node22',
    external: ['vscode'],
    write: false,
  });
  return Buffer.concat(outputFiles.map(({ contents }) => contents));
}

/** Returns the file's path. */
export async function writeVsix(folder: string): Promise<string> {
  const archive = zipSync({
    '[Content_Types].xml': contentTypes(),
    'extension.vsixmanifest': packageManifest(),
    'extension/package.json': Buffer.from(JSON.stringify(MANIFEST, null, 2)),
    [`extension/${MANIFEST.main}`]: await bundledCode(),
    [`extension/${MANIFEST.icon}`]: readFileSync(appFile('assets', 'icons', 'app-128.png')),
    'extension/LICENSE.txt': readFileSync(appFile('LICENSE')),
  });
  const file = join(folder, `${MANIFEST.name}-${MANIFEST.version}.vsix`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(file, archive);
  return file;
}
