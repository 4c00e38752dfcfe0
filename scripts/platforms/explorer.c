// Stands in for Explorer, which programs recognise by their parent's name.
//
//	explorer.exe PROGRAM     starts it as a double click does
//	explorer.exe --inspect   checks Unroll's window, and closes it
#include <stdio.h>
#include <string.h>
#include <windows.h>

static int failures;

static void expect(BOOL holds, const char *claim) {
	printf("%s: %s\n", holds ? "ok" : "FAILED", claim);
	failures += !holds;
}

// A broadcast waits for every window, hidden ones included.
static BOOL CALLBACK expectAnswer(HWND window, LPARAM process) {
	DWORD owner;
	GetWindowThreadProcessId(window, &owner);
	if (owner == process) {
		char kind[100], claim[200];
		GetClassNameA(window, kind, sizeof kind);
		snprintf(claim, sizeof claim, "a window of class %s answers", kind);
		expect(SendMessageTimeoutA(window, WM_NULL, 0, 0, SMTO_NORMAL, 20000, NULL) != 0, claim);
	}
	return TRUE;
}

static int inspect(void) {
	SetProcessDPIAware();
	HWND window = FindWindowA("unroll", NULL);
	DWORD process = 0;
	RECT frame = {0}, screen, both;
	GetWindowThreadProcessId(window, &process);
	GetWindowRect(window, &frame);
	SystemParametersInfoA(SPI_GETWORKAREA, 0, &screen, 0);
	UnionRect(&both, &frame, &screen);
	char title[200] = "";
	GetWindowTextA(window, title, sizeof title);
	printf("\"%s\" is %ld x %ld at %d dpi.\n", title, frame.right - frame.left, frame.bottom - frame.top, GetDeviceCaps(GetDC(NULL), LOGPIXELSX));

	expect(window && EqualRect(&both, &screen), "the window fits the screen");
	char program[MAX_PATH] = "";
	DWORD length = sizeof program;
	QueryFullProcessImageNameA(OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, process), 0, program, &length);
	expect(ExtractIconExA(program, -1, NULL, NULL, 0) == 1, "its program has an icon");
	EnumWindows(expectAnswer, process);
	FreeConsole();
	expect(!AttachConsole(process), "there is no console");
	PostMessageA(window, WM_CLOSE, 0, 0);
	return failures;
}

int main(int count, char **arguments) {
	if (count != 2 || strcmp(arguments[1], "--inspect") == 0) {
		return inspect();
	}
	STARTUPINFOA start = {.cb = sizeof start};
	PROCESS_INFORMATION child;
	return !CreateProcessA(arguments[1], NULL, NULL, NULL, FALSE, CREATE_NEW_CONSOLE, NULL, NULL, &start, &child) ||
	       WaitForSingleObject(child.hProcess, INFINITE) != WAIT_OBJECT_0;
}
