<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts\Delivery;

use Illuminate\Support\Facades\App;
use QueenMonitor\Alerts\SharedState;
use QueenMonitor\Native\Answers\AlertMessage;
use QueenMonitor\Native\Extension;
use Symfony\Component\Process\PhpExecutableFinder;

/**
 * One route's messages, sent by `queen:deliver` in a process of its own, so that a route that hangs delays no other.
 *
 * It talks through temporary files: pipes would need tending while this process is busy with the listeners.
 */
final readonly class RouteProcess
{
    /** Marks the lines that are for us, among whatever the application prints. */
    public const MARK = 'queen:deliver ';

    private const SECONDS = 30;

    /**
     * @param resource $process
     * @param resource $output
     * @param list<AlertMessage> $messages
     */
    private function __construct(
        private mixed $process,
        private mixed $output,
        private array $messages,
        private int $deadline,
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

        return rescue(
            static function () use ($messages, $state): ?self {
                [$php, $input, $output] = [(new PhpExecutableFinder())->find(false), tmpfile(), tmpfile()];
                if ($php === false || $input === false || $output === false) {
                    return null;
                }
                fwrite($input, Extension::json(['messages' => $messages, 'store_error' => $state->storeError]));
                rewind($input);
                $pipes = [];
                $command = [$php, base_path('artisan'), 'queen:deliver'];
                $process = proc_open($command, [$input, $output, $output], $pipes, base_path() ?: null);

                return $process === false ? null : new self($process, $output, $messages, time() + self::SECONDS);
            },
            null,
            false,
        );
    }

    /** @return list<Outcome>|null Null if it ended before it tried anything. */
    public function wait(): ?array
    {
        while (proc_get_status($this->process)['running'] && time() < $this->deadline) {
            usleep(10_000);
        }
        $isRunning = proc_get_status($this->process)['running'];
        if ($isRunning) {
            proc_terminate($this->process, 9);
        }
        proc_close($this->process);

        rewind($this->output);
        $lines = [];
        preg_match_all('/^' . self::MARK . '(.*)$/m', (string) stream_get_contents($this->output), $lines);
        // The first says only that it has started.
        $reports = array_slice($lines[1], 1);
        $silence = $isRunning ? 'It did not answer within ' . self::SECONDS . ' s.' : 'Its process ended early.';
        $outcomes = [];
        foreach ($this->messages as $at => $message) {
            /** @var array{?string, ?int} $report */
            $report = json_decode($reports[$at] ?? '', true) ?? [$silence, null];
            $outcomes[] = new Outcome($message, $report[0], $report[1]);
        }

        return $lines[1] === [] ? null : $outcomes;
    }
}
