#!/bin/sh
# Writes the real tables on which `evaluate` scores findings and defaults: the data frames of some of
# Debian's R packages that have 150 to 5,000 distinct rows and at least three columns of numbers.
# Usage: r-tables.sh FOLDER
set -eu
mkdir -p "$1"
folder=$(cd "$1" && pwd)
"$(dirname "$0")/packages.sh" r-base-core

packages=$(mktemp -d)
trap 'rm -rf "$packages"' EXIT
cd "$packages"
for name in aer boot cardata hsaur3 mass metadat mlbench modeldata nlme plm survival; do
	apt-get download -qq "r-cran-$name"
	dpkg-deb -x "r-cran-${name}_"*.deb .
done

Rscript - "$folder" <<'R'
for (data in Sys.glob("usr/lib/R/*library/*/data")) {
  found <- new.env()
  if (file.exists(file.path(data, "Rdata.rdb"))) lazyLoad(file.path(data, "Rdata"), found)
  for (file in list.files(data, "[.](rda|RData)$", full.names = TRUE)) load(file, found)
  for (name in ls(found)) {
    if (!is.data.frame(found[[name]])) next
    table <- list2DF(Filter(function(column) is.atomic(column) && is.null(dim(column)), unclass(found[[name]])))
    numbers <- na.omit(Filter(is.numeric, table))
    if (ncol(numbers) >= 3 && nrow(unique(numbers)) >= 150 && nrow(table) <= 5000) {
      write.csv(table, file.path(commandArgs(TRUE), paste0(basename(dirname(data)), "-", name, ".csv")), row.names = FALSE)
    }
  }
}
R
