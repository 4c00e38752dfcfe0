#!/bin/sh
# Builds the release files in dist/. On a Mac that is the app bundle,
# and on Debian or Ubuntu for amd64 all the others.
# Usage: [VERSION=1.2.3] build.sh
set -eu
cd "$(dirname "$0")/../.."
umask 022

version=${VERSION:-$(git describe --tags --match 'v[0-9]*' 2>/dev/null | cut -c2-)}
version=${version:-0.1.0}
linker="-s -w -X github.com/unroll-app/unroll/app/cli.version=$version"
stage=$PWD/build/dist
rm -rf dist "$stage"
mkdir -p dist "$stage"

# licences prints the terms of everything in the build that the environment selects.
licences() {
	section() {
		printf '\n======== %s\n\n' "$1"
		shift
		cat "$@"
	}
	echo "Unroll includes the following works."
	section "MNIST" assets/digits/LICENSE
	section "Inter" assets/fonts/LICENSE
	section "The Go standard library" "$(go env GOROOT)/LICENSE"
	go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}} {{.Dir}}{{end}}{{end}}' ./cmd/unroll | sort -u |
		while read -r module release folder; do
			files=$(find "$folder" -maxdepth 2 -type f -not -name '*.go' \
				\( -iname '*licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' -o -path '*/licenses/*' \) | sort)
			[ -n "$files" ] || { echo "$module has no licence file" >&2; exit 1; }
			# shellcheck disable=SC2086 # one word per file
			section "$module $release" $files
		done
}

# papers FOLDER adds the manual and the licences.
papers() {
	licences >"$1/THIRD-PARTY-LICENSES.txt"
	cp -r README.md CHANGELOG.md LICENSE docs "$1"
}

# package NAME OS ARCH CGO builds a folder under $stage and archives it.
package() (
	name=$1-$version-$2-$3
	echo "Building $name" >&2
	export GOOS="$2" GOARCH="$3" CGO_ENABLED="$4"
	mkdir "$stage/$name"
	case $2 in
	windows) scripts/dist/windows.sh "$stage/$name" "$linker" -trimpath ;;
	*) go build -trimpath -o "$stage/$name/" -ldflags "$linker" ./cmd/unroll ;;
	esac
	papers "$stage/$name"
	cd "$stage"
	if [ -x "$name/unroll" ] && [ "$4" = 1 ]; then
		mkdir completions
		for shell in bash zsh fish; do "$name/unroll" completion $shell >completions/unroll.$shell; done
		cp ../../scripts/dist/unroll.desktop ../../scripts/dist/unroll.xml ../../assets/icon/unroll.svg "$name"
	fi
	cp -r completions "$name"
	case $2 in
	windows) zip -qr "../../dist/$name.zip" "$name" ;;
	*) tar --owner=0 --group=0 -czf "../../dist/$name.tar.gz" "$name" ;;
	esac
)

deb() (
	from=$stage/unroll-$version-linux-amd64
	root=$stage/debian/unroll
	put() { install -Dm644 "$1" "$root/usr/share/$2"; }
	install -D "$from/unroll" "$root/usr/bin/unroll"
	put scripts/dist/unroll.desktop applications/unroll.desktop
	put scripts/dist/unroll.xml mime/packages/unroll.xml
	put assets/icon/unroll.svg icons/hicolor/scalable/apps/unroll.svg
	put assets/icon/unroll.png icons/hicolor/256x256/apps/unroll.png
	put "$from/completions/unroll.bash" bash-completion/completions/unroll
	put "$from/completions/unroll.zsh" zsh/vendor-completions/_unroll
	put "$from/completions/unroll.fish" fish/vendor_completions.d/unroll.fish
	put README.md doc/unroll/README.md
	cp -r docs "$root/usr/share/doc/unroll"
	cat LICENSE "$from/THIRD-PARTY-LICENSES.txt" >"$root/usr/share/doc/unroll/copyright"

	cd "$stage"
	touch debian/control
	mkdir "$root/DEBIAN"
	linked=$(dpkg-shlibdeps -O "$root/usr/bin/unroll" | sed 's/^shlibs:Depends=//')
	# The GL drivers, libgles2 and libhdf5 are loaded at run time, where dpkg-shlibdeps cannot see them.
	cat >"$root/DEBIAN/control" <<-EOF
		Package: unroll
		Version: $version
		Architecture: amd64
		Maintainer: The Unroll authors <unroll@example.invalid>
		Installed-Size: $(du -sk "$root/usr" | cut -f1)
		Depends: $linked, libgles2, libgl1-mesa-dri, libhdf5-103-1 | libhdf5-103-1t64 | libhdf5-310
		Recommends: shared-mime-info
		Suggests: xdg-desktop-portal
		Section: science
		Priority: optional
		Description: explorer for spectral manifold learning
		 Shows Isomap, LLE, Laplacian eigenmaps, diffusion maps, Kernel PCA and PCA
		 side by side on built-in shapes or your own data, and says why one failed.
	EOF
	dpkg-deb --root-owner-group -Zgzip --build "$root" "../../dist/unroll_${version}_amd64.deb" >/dev/null
)

# bundle builds Unroll.app for this Mac's processor. Its signature is ad hoc, which names no developer.
bundle() (
	export CGO_ENABLED=1 MACOSX_DEPLOYMENT_TARGET=12.0
	contents=$stage/Unroll.app/Contents
	mkdir -p "$contents/MacOS" "$contents/Resources"
	go build -trimpath -o "$contents/MacOS/unroll" -ldflags "$linker" ./cmd/unroll
	# macOS takes only numbers and dots for a version.
	sed "s/@VERSION@/${version%%[!0-9.]*}/" scripts/dist/Info.plist >"$contents/Info.plist"
	sips -s format icns assets/icon/unroll.png --out "$contents/Resources/unroll.icns" >/dev/null
	papers "$contents/Resources"
	codesign --force --sign - "$stage/Unroll.app"
	ditto -c -k --keepParent "$stage/Unroll.app" "dist/unroll-$version-macos-$(go env GOARCH).zip"
)

if [ "$(uname)" = Darwin ]; then
	scripts/packages.sh
	bundle
else
	scripts/packages.sh dpkg-dev zip
	package unroll linux amd64 1
	deb
	package unroll windows amd64 1
	for os in linux darwin; do
		for arch in amd64 arm64; do package unroll-batch $os $arch 0; done
	done
fi
(cd dist && shasum -a 256 -- * >"$stage/SHA256SUMS" && mv "$stage/SHA256SUMS" . && ls -1)
