@echo off
rem Lets Explorer open files with the Unroll in this folder, for this user only.
rem A double click then opens projects, and "Open with" offers Unroll for tables and arrays.
rem Usage: file-types.cmd [remove]
setlocal
set "classes=HKCU\Software\Classes"
set "program=%~dp0unroll-desktop.exe"
set "data=csv tsv xlsx npy"
if /i "%~1"=="remove" goto remove

call :type Unroll.Project "Unroll project" || goto failed
call :type Unroll.Data "Data for Unroll" || goto failed
reg add "%classes%\.unroll" /ve /d Unroll.Project /f >nul || goto failed
for %%e in (%data%) do reg add "%classes%\.%%e\OpenWithProgids" /v Unroll.Data /f >nul
echo Unroll now opens its projects, and "Open with" offers it for data.
goto end

:remove
for %%k in (.unroll Unroll.Project Unroll.Data) do reg delete "%classes%\%%k" /f >nul 2>&1
for %%e in (%data%) do reg delete "%classes%\.%%e\OpenWithProgids" /v Unroll.Data /f >nul 2>&1
echo Unroll no longer opens any type of file.
goto end

:failed
echo The registry could not be changed.
pause
exit /b 1

:end
pause
exit /b 0

:type
reg add "%classes%\%1" /ve /d %2 /f >nul
reg add "%classes%\%1\DefaultIcon" /ve /d "\"%program%\",0" /f >nul
reg add "%classes%\%1\shell\open\command" /ve /d "\"%program%\" \"%%1\"" /f >nul
exit /b
