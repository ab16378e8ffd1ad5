#!/usr/bin/env bash
# Makes the Wine folder that WINEPREFIX names, for the tests of the Windows program.
set -euo pipefail

[[ -e $WINEPREFIX/.whole ]] && exit
mkdir -p "$WINEPREFIX"
DISPLAY='' WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=' wine wineboot --init
# The tests stay silent, and put nothing in the user's own menus.
wine reg add 'HKCU\Software\Wine\Drivers' /v Audio /d '' /f
wine reg add 'HKCU\Software\Wine\DllOverrides' /v winemenubuilder.exe /d '' /f
wineserver --wait

# Rust's library wants Windows 10's ProcessPrng, which Wine 8 has only under an older name.
cd "$WINEPREFIX/drive_c/windows/system32"
if [[ ! -e bcryptprimitives.dll ]]; then
  echo 'EXPORTS ProcessPrng = advapi32.SystemFunction036' >prng.def
  x86_64-w64-mingw32-gcc -shared prng.def -o bcryptprimitives.dll
fi
touch "$WINEPREFIX/.whole"
