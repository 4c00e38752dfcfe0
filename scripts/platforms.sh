#!/bin/sh
# Checks other platforms from Debian or Ubuntu on amd64, and leaves pictures in build/platforms.
# docs/install.md says what each check shows.
# Usage: platforms.sh [kernels | arm64 | macos | drivers | wayland | windows]...    (all, if none is named)
set -eu
cd "$(dirname "$0")/.."
out=$PWD/build/platforms
mkdir -p "$out"

fail() {
	echo "platforms.sh: $*" >&2
	exit 1
}

# await WHAT COMMAND... tries a command for two minutes.
await() {
	what=$1
	shift
	for _ in $(seq 120); do
		"$@" >/dev/null 2>&1 && return
		sleep 1
	done
	fail "gave up waiting until $what"
}

# started ends the last background process when the check ends.
started() {
	children="${children:-} $!"
	trap 'kill $children 2>/dev/null || true' EXIT
}

# coloured PICTURE succeeds if a hundredth of the right half is far from grey. The flat views lie there.
coloured() {
	[ "$(convert "$1" -alpha off -gravity east -crop 50%x100%+0+0 -colorspace HCL -channel G -separate -threshold 25% -format '%[fx:mean>0.01]' info:)" = 1 ]
}

# same A B succeeds if two embeddings agree to a thousandth of the largest coordinate.
same() {
	paste -d, "$1" "$2" | awk -F, 'function abs(x) { return x < 0 ? -x : x }
		NR > 1 { for (i = 1; i <= 2; i++) { d = abs($i - $(i + NF / 2)); if (d > worst) worst = d; if (abs($i) > size) size = abs($i) } }
		END { exit !(size > 0 && worst < size / 1000) }'
}

# agrees 'METHODS' 'FLAGS' COMMAND... compares another build's embeddings with this machine's on the CPU.
agrees() {
	methods=$1 flags=$2
	shift 2
	for method in $methods; do
		"$out/unroll" embed -q --dataset s-curve --n 1000 --k 10 --method "$method" --backend cpu >"$out/want.csv"
		# shellcheck disable=SC2086 # one word per flag
		"$@" embed -q --dataset s-curve --n 1000 --k 10 --method "$method" $flags >"$out/got.csv"
		same "$out/want.csv" "$out/got.csv" || fail "$method differs with $* $flags"
	done
}

native() {
	scripts/packages.sh imagemagick
	go build -o "$out/unroll" ./cmd/unroll
}

# draws NAME VARIABLE=VALUE... takes a screenshot with a driver, which doctor must name.
draws() {
	name=$1
	shift
	env "$@" "$out/unroll" doctor | grep "^OpenGL .*$name" || fail "doctor does not name $name"
	env "$@" "$out/unroll" screenshot --n 1000 --size 1280x720 -o "$out/$name.png"
	coloured "$out/$name.png" || fail "the views are blank with $name"
}

check_kernels() {
	scripts/packages.sh qemu-user
	GOARCH=arm64 CGO_ENABLED=0 go test -exec qemu-aarch64 ./compute/internal/simd
}

check_arm64() {
	native
	check_kernels
	GOARCH=arm64 CGO_ENABLED=0 go build -o "$out/unroll-arm64" ./cmd/unroll
	agrees "pca kpca isomap lle laplacian diffusion ltsa hessian mlle" "" qemu-aarch64 "$out/unroll-arm64"
}

check_macos() {
	native
	go test ./cmd/unroll -run TypeChecksForOtherSystems/darwin
	draws 4.1 MESA_GL_VERSION_OVERRIDE=4.1
}

check_drivers() {
	native
	scripts/packages.sh mesa-vulkan-drivers
	draws softpipe GALLIUM_DRIVER=softpipe
	# Mesa 22's zink compiles uniforms into shaders for a CPU, and then runs stale ones. Unroll notices, and fails.
	set -- GALLIUM_DRIVER=zink ZINK_INLINE_UNIFORMS=false LIBGL_ALWAYS_SOFTWARE=1 \
		VK_ICD_FILENAMES=/usr/share/vulkan/icd.d/lvp_icd.x86_64.json XDG_RUNTIME_DIR="$out"
	draws zink "$@"
	agrees "kpca isomap diffusion" "--backend gpu" env "$@" "$out/unroll"
}

check_wayland() {
	native
	scripts/packages.sh sway wtype grim
	# Sway refuses to run as root, and another user may not reach this checkout.
	home=$(mktemp -d)
	cp "$out/unroll" "$home"
	printf 'xwayland disable\ndefault_border none\noutput * resolution 1280x720\n' >"$home/sway.conf"
	user=
	if [ "$(id -u)" = 0 ]; then
		chown -R nobody "$home"
		user="setpriv --reuid=nobody --regid=nogroup --clear-groups"
	fi
	session="$user env -i -C $home PATH=$PATH HOME=$home XDG_RUNTIME_DIR=$home DBUS_SESSION_BUS_ADDRESS=unix:path=$home/no-bus"
	client="$session WAYLAND_DISPLAY=wayland-1 VK_ICD_FILENAMES=none"
	$session WLR_BACKENDS=headless WLR_RENDERER=pixman WLR_LIBINPUT_NO_DEVICES=1 sway -c sway.conf >"$out/sway.log" 2>&1 &
	started
	await "sway starts" test -S "$home/wayland-1"
	$client ./unroll --dataset noise --n 1000 &
	started
	shows() { $client grim - >"$out/wayland.png" && coloured "$out/wayland.png"; }
	exports() { $client wtype -s 1000 -M ctrl e -m ctrl -s 2000 -k Return -s 2000 && coloured "$home/noise.png"; }
	await "the views show on Wayland" shows
	await "Ctrl+E exports a picture on Wayland" exports
	mv "$home/noise.png" "$out/wayland-export.png"
	rm -rf "$home"
}

# for_wine builds the Windows programs with a Gio that goes on when two calls fail, as they do in Wine 8.
for_wine() {
	rm -rf "$out/_gio"
	cp -r --no-preserve=mode "$(go list -m -f '{{.Dir}}' gioui.org)" "$out/_gio"
	sed -i -E 's/(windows\.(RegisterTouchWindow|EnableMouseInPointer)\(.*\)); err != nil/\1; err != nil \&\& false/' "$out/_gio/app/os_windows.go"
	cp go.mod "$out/wine.mod"
	cp go.sum "$out/wine.sum"
	go mod edit -replace "gioui.org=$out/_gio" "$out/wine.mod"
	scripts/dist/windows.sh "$out/windows" "-s -w" -modfile "$out/wine.mod"
	x86_64-w64-mingw32-gcc -shared -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll" scripts/platforms/random.c -ladvapi32
	x86_64-w64-mingw32-gcc -o "$out/windows/explorer.exe" scripts/platforms/explorer.c -lgdi32
}

check_windows() {
	native
	scripts/packages.sh wine wine64 xvfb
	rm -f "$out/display"
	Xvfb -displayfd 1 -nolisten tcp -noreset -screen 0 1920x1080x24 >"$out/display" 2>/dev/null &
	started
	await "the X server starts" test -s "$out/display"
	DISPLAY=:$(cat "$out/display")
	export DISPLAY WINEPREFIX="$out/_wine" WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe="
	trap 'wineserver -k || true; kill $children 2>/dev/null || true' EXIT
	wine reg add 'HKCU\Control Panel\Desktop' /v LogPixels /t REG_DWORD /d 144 /f >/dev/null
	wineserver -w
	for_wine
	cd "$out/windows"

	wine unroll.exe doctor
	agrees "kpca isomap lle" "--backend gpu" wine unroll.exe

	shows() { import -window root "$out/screen.png" && coloured "$out/screen.png"; }
	gone() { ! shows; }
	# opens COMMAND... waits for the window, inspects it and closes it.
	opens() {
		"$@" &
		await "the views show after $*" shows
		cp "$out/screen.png" "$out/windows.png"
		wine ./explorer.exe --inspect || fail "the window is amiss after $*"
		await "the window closes" gone
	}
	opens wine ./explorer.exe unroll.exe
	opens wine ./explorer.exe unroll-desktop.exe
	echo | wine cmd /c file-types.cmd
	wine reg copy 'HKCU\Software\Classes' 'HKLM\Software\Classes' /s /f # Wine 8 ignores a user's own file types.
	echo '{"UnrollProject": 1, "Setup": {"Source": {"Spec": {"Name": "s-curve", "N": 1000, "Seed": 1}}, "Methods": [{"Method": "pca"}]}}' >"my curve.unroll"
	opens wine start "my curve.unroll"
	echo | wine cmd /c file-types.cmd remove
}

[ $# -gt 0 ] || set -- arm64 macos drivers wayland windows
for platform; do
	command -v "check_$platform" >/dev/null || fail "there is no check named $platform"
	("check_$platform")
	echo "ok  	$platform"
done
