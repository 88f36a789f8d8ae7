<?php

declare(strict_types=1);

namespace QueenMonitor\Actions;

use ArrayObject;
use Illuminate\Contracts\Foundation\Application;
use Illuminate\Support\Str;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Servers\Budget;
use Symfony\Component\Process\PhpExecutableFinder;

/** Carries out an order of the dashboard's in a process of its own, which no closed tab or time limit ends. */
final readonly class Detached
{
    public const STARTED = 'queen:sweep has started';

    private const ENDED = 'queen:sweep has ended';

    private const START_SECONDS = 8;

    /** An order can be longer than an argument may be, and a shell gives a background command no input. */
    private const ORDER_DESCRIPTOR = 3;

    public function __construct(
        private Application $app,
    ) {}

    /** Where no process can be started, the order is carried out here, after the response has been sent. */
    public function start(Reports $reports, Detachable $order, string $by): Entry
    {
        $plan = $order->plan($this->app, $reports);
        $entry = new Entry($reports, $plan, $by);
        $entry->keepCurrent();
        $parts = [$order::class, (string) $order, $by, $entry->id];
        $spawn = fn(): bool => $this->spawn(json_encode($parts, JSON_INVALID_UTF8_SUBSTITUTE | JSON_THROW_ON_ERROR));
        if (rescue($spawn, false, report: false) === true) {
            return $entry;
        }
        // An application that serves many requests may keep its callbacks, so this one uses up its plan.
        $owed = new ArrayObject([$plan]);
        $this->app->terminating(static function () use ($owed, $entry): void {
            /** @var Plan $plan */
            foreach ($owed->exchangeArray([]) as $plan) {
                ignore_user_abort(true);
                rescue(static fn(): bool => set_time_limit(0), report: false);
                $plan->carryOut($entry);
            }
        });

        return $entry;
    }

    /**
     * In the process that `start()` has made.
     *
     * @return array{Plan, Entry}
     * @throws Unavailable
     */
    public function receive(Reports $reports): array
    {
        /** @var array{class-string<Detachable>, string, string, ?string} $parts */
        $parts = json_decode(
            (string) file_get_contents('php://fd/' . self::ORDER_DESCRIPTOR),
            true,
            flags: JSON_THROW_ON_ERROR,
        );
        [$class, $order, $by, $id] = $parts;
        // @mago-expect analysis:possibly-static-access-on-interface It is the class of an object.
        $plan = $class::parse($order)->plan($this->app, $reports);

        return [$plan, new Entry($reports, $plan, $by, $id)];
    }

    /** @mago-expect analysis:possibly-invalid-argument PHP has had the `null` descriptor since 7.4. */
    private function spawn(string $order): bool
    {
        [$php, $input, $output, $pipes] = [(new PhpExecutableFinder())->find(false), tmpfile(), tmpfile(), []];
        if ($php === false || $input === false || $output === false || $this->app->runningUnitTests()) {
            return false;
        }
        fwrite($input, $order);
        rewind($input);
        // The process would otherwise hold the web server's sockets open, and the browser's request with them.
        $inherited = array_filter(scandir('/dev/fd') ?: [], static fn(string $number): bool => (int) $number > 2);
        $streams =
            [['null'], $output, ['null'], self::ORDER_DESCRIPTOR => $input] + array_fill_keys($inherited, ['null']);
        // The shell ends at once, so that there is no child to wait for.
        $command = [
            '/bin/sh',
            '-c',
            '("$@"; echo ' . self::ENDED . ') &',
            'sh',
            $php,
            $this->app->basePath('artisan'),
            'queen:sweep',
        ];
        $shell = proc_open($command, $streams, $pipes, $this->app->basePath() ?: null);
        if ($shell === false || proc_close($shell) > 0) {
            return false;
        }
        for ($budget = new Budget(self::START_SECONDS); !$budget->isSpent(); usleep(20_000)) {
            $said = (string) file_get_contents((string) (stream_get_meta_data($output)['uri'] ?? ''));
            if (Str::contains($said, [self::STARTED, self::ENDED])) {
                return str_contains($said, self::STARTED);
            }
        }

        // The process is slow to start, but has not failed.
        return true;
    }
}
