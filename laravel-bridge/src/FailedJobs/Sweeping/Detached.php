<?php

declare(strict_types=1);

namespace QueenMonitor\FailedJobs\Sweeping;

use ArrayObject;
use Illuminate\Contracts\Foundation\Application;
use Illuminate\Support\Str;
use QueenMonitor\Actions\Entry;
use QueenMonitor\FailedJobs\Filter;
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

    public function __construct(
        private Application $app,
    ) {}

    /** Where there can be no such process, this one does it once its response has been sent. */
    public function start(Reports $reports, Order $order, Entry $entry): void
    {
        $entry->keepCurrent();
        if (rescue(fn(): bool => $this->spawn(self::encode($order, $entry)), false, false) === true) {
            return;
        }
        // An application that serves many requests may keep its callbacks, so this one uses up its order.
        $owed = new ArrayObject([$order]);
        $this->app->terminating(function () use ($reports, $owed, $entry): void {
            /** @var Order $order */
            foreach ($owed->exchangeArray([]) as $order) {
                ignore_user_abort(true);
                rescue(static fn(): bool => set_time_limit(0), report: false);
                $this->app->make(Sweep::class)->run($reports, $order, $entry);
            }
        });
    }

    /**
     * @return array{Order, Entry}
     * @throws Unavailable
     */
    public static function decode(Reports $reports, string $encoded): array
    {
        /** @var array{'retry'|'discard', list<string>, array<string, string>, int, ?float, string, ?string, ?int} $parts */
        $parts = json_decode((string) base64_decode($encoded, true), true, flags: JSON_THROW_ON_ERROR);
        [$action, $ids, $fields, $upTo, $perSecond, $by, $id, $matched] = $parts;
        $order = new Order(
            $action,
            Filter::typed(static fn(string $name): ?string => $fields[$name] ?? null, $ids),
            $upTo,
            $perSecond,
        );
        $entry = $order->entry($reports, $by, $id);
        $entry->matched = $matched;

        return [$order, $entry];
    }

    private static function encode(Order $order, Entry $entry): string
    {
        $parts = [
            $order->action,
            $order->filter->ids,
            $order->filter->fields,
            $order->upTo,
            $order->perSecond,
            $entry->by,
            $entry->id,
            $entry->matched,
        ];

        return base64_encode(json_encode($parts, JSON_INVALID_UTF8_SUBSTITUTE | JSON_THROW_ON_ERROR));
    }

    /** @mago-expect analysis:possibly-invalid-argument PHP has had the `null` descriptor since 7.4. */
    private function spawn(string $order): bool
    {
        [$php, $output, $pipes] = [(new PhpExecutableFinder())->find(false), tmpfile(), []];
        if ($php === false || $output === false || $this->app->runningUnitTests()) {
            return false;
        }
        // It would otherwise hold the web server's sockets open, and the browser's request with them.
        $inherited = array_filter(scandir('/dev/fd') ?: [], static fn(string $number): bool => (int) $number > 2);
        $streams = [['null'], $output, ['null']] + array_fill_keys($inherited, ['null']);
        // The shell ends at once, so that there is no child to wait for.
        $command = [
            '/bin/sh',
            '-c',
            '("$@"; echo ' . self::ENDED . ') &',
            'sh',
            $php,
            $this->app->basePath('artisan'),
            'queen:sweep',
            $order,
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

        // It is slow, but has not failed.
        return true;
    }
}
