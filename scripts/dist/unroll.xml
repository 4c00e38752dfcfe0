<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-unroll-project">
    <comment>Unroll project</comment>
    <icon name="unroll"/>
    <glob pattern="*.unroll"/>
  </mime-type>
  <mime-type type="application/x-npy">
    <comment>NumPy array</comment>
    <glob pattern="*.npy"/>
  </mime-type>
  <mime-type type="application/x-npz">
    <comment>NumPy archive</comment>
    <sub-class-of type="application/zip"/>
    <glob pattern="*.npz"/>
  </mime-type>
  <mime-type type="application/vnd.apache.parquet">
    <comment>Parquet table</comment>
    <glob pattern="*.parquet"/>
  </mime-type>
  <mime-type type="text/x-matrix-market">
    <comment>Matrix Market matrix</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.mtx"/>
  </mime-type>
  <mime-type type="application/x-matlab-data">
    <comment>MATLAB data</comment>
    <glob pattern="*.mat"/>
  </mime-type>
  <mime-type type="application/x-h5ad">
    <comment>AnnData file</comment>
    <glob pattern="*.h5ad"/>
  </mime-type>
  <mime-type type="application/x-loom">
    <comment>Loom file</comment>
    <glob pattern="*.loom"/>
  </mime-type>
</mime-info>
