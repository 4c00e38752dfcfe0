@echo off
rem Lets Explorer open files with the Unroll in this folder, for this user only.
rem A double click then opens projects, and "Open with" offers Unroll for tables and arrays.
rem Usage: file-types.cmd [remove]
setlocal
set "classes=HKCU\Software\Classes"
set "program=%~dp0unroll-desktop.exe"
set "data=csv tsv xlsx parquet npy npz mtx mat h5ad loom"
rem Late expansion keeps an ampersand in the folder's name from being read as a command.
setlocal EnableDelayedExpansion
if /i "%~1"=="remove" goto remove

call :describe Unroll.Project "Unroll project"
call :describe Unroll.Data "Data for Unroll"
for %%e in (%data%) do reg add "%classes%\.%%e\OpenWithProgids" /v Unroll.Data /f >nul
reg add "%classes%\.unroll" /ve /d Unroll.Project /f >nul
if not errorlevel 1 echo Unroll now opens its projects, and "Open with" offers it for data.
pause
goto :eof

:remove
for %%k in (.unroll Unroll.Project Unroll.Data) do reg delete "%classes%\%%k" /f >nul
for %%e in (%data%) do reg delete "%classes%\.%%e\OpenWithProgids" /v Unroll.Data /f >nul
echo Unroll no longer opens any type of file.
pause
goto :eof

:describe
reg add "%classes%\%1" /ve /d %2 /f >nul
reg add "%classes%\%1\DefaultIcon" /ve /d "!program!,0" /f >nul
reg add "%classes%\%1\shell\open\command" /ve /d "\"!program!\" \"%%1\"" /f >nul
goto :eof
