<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts\Delivery;

use Illuminate\Support\Facades\App;
use Illuminate\Support\Facades\File;
use QueenMonitor\Alerts\SharedState;
use QueenMonitor\Native\Answers\AlertMessage;
use QueenMonitor\Native\Extension;
use SplFileObject;
use Symfony\Component\Process\Exception\ProcessSignaledException;
use Symfony\Component\Process\Exception\ProcessTimedOutException;
use Symfony\Component\Process\PhpExecutableFinder;
use Symfony\Component\Process\Process;
use Throwable;

/**
 * One route's messages, sent by `queen:deliver` in a process of its own, so that a route that hangs delays no other.
 *
 * The two share a temporary file, since a pipe would stall or break when a listener hangs or kills the check. Its first
 * line has the messages. The process adds a line when it starts, and one for each message that it has tried.
 */
final readonly class RouteProcess
{
    private const SECONDS = 30;

    /** @param list<AlertMessage> $messages */
    private function __construct(
        private Process $process,
        private SplFileObject $file,
        private array $messages,
    ) {}

    /**
     * Null where there can be no such process. Under unit tests there is none, so that fakes see the messages.
     *
     * @param list<AlertMessage> $messages
     */
    public static function start(array $messages, SharedState $state): ?self
    {
        if (App::runningUnitTests() || !function_exists('proc_open') || !is_file(base_path('artisan'))) {
            return null;
        }
        $path = '';
        try {
            $file = new SplFileObject($path = (string) tempnam(sys_get_temp_dir(), 'queen-alerts'), 'r+');
            $file->fwrite(Extension::json(['messages' => $messages, 'store_error' => $state->storeError]) . "\n");
            $command = [(string) (new PhpExecutableFinder())->find(false), 'artisan', 'queen:deliver', $path];
            $process = new Process($command, base_path(), timeout: self::SECONDS);
            // Without this option, Symfony ends the process when the check exits.
            $process->setOptions(['create_new_console' => true]);
            $process->disableOutput()->start();

            return new self($process, $file, $messages);
        } catch (Throwable) {
            File::delete($path);

            return null;
        }
    }

    /** @return list<Outcome>|null Null if it ended before it tried anything. */
    public function wait(): ?array
    {
        $unreported = 'Its process ended early.';
        try {
            $this->process->wait();
        } catch (ProcessTimedOutException|ProcessSignaledException $fault) {
            if ($fault instanceof ProcessTimedOutException) {
                $unreported = 'It did not answer within ' . self::SECONDS . ' s.';
            }
        }
        File::delete($this->file->getPathname());
        // From the end of the first line, where writing left off.
        $lines = explode("\n", (string) $this->file->fread((int) $this->file->fstat()['size']));
        $outcomes = [];
        foreach ($this->messages as $at => $message) {
            /** @var array{error: ?string, retry_after?: ?int} $report */
            $report = json_decode($lines[$at + 1] ?? '', true) ?? ['error' => $unreported];
            $outcomes[] = new Outcome($message, $report['error'], $report['retry_after'] ?? null);
        }

        return $lines[0] === '' ? null : $outcomes;
    }
}
