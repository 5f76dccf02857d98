#!/bin/sh
# Makes three.min.js and LICENSE anew from entry.js. Needs npm. The same versions give the same bytes.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
npm install --prefix . --no-save --ignore-scripts three@0.188.0 esbuild@0.28.2
node_modules/.bin/esbuild --bundle --minify --format=iife --global-name=THREE --target=es2020 --legal-comments=none \
  --outfile="$here/three.min.js" <"$here/entry.js"
cp node_modules/three/LICENSE "$here/LICENSE"
