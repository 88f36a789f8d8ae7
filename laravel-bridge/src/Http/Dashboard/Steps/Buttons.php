<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Dashboard\Steps;

use Illuminate\Support\Arr;
use QueenMonitor\Http\Dashboard\Address;
use QueenMonitor\Sources\FailedJobs\Filter;

/** The page or the form that does what a command does. A command with an option that has no match there has none. */
final readonly class Buttons
{
    /** By command: the label, the page, and the options that the page takes under the same names. */
    private const PAGES = [
        'queen:failures' => ['See the failures', 'failures', ['class', 'window']],
        'queen:failed' => ['See the failed jobs', 'failed', Filter::FIELDS],
        'queen:history' => ['See the attempts', 'history', ['class', 'batch', 'group', 'outcome', 'ran_twice']],
        'queen:jobs' => ['See the classes', 'jobs', ['queue', 'window']],
        'queen:queues' => ['See the queues', 'queues', []],
        'queen:workers' => ['See the workers', 'workers', []],
        'queen:locks' => ['See the locks', 'locks', []],
        'queen:batches' => ['See the batches', 'batches', ['unfinished', 'before']],
        'queen:alerts' => ['See the alerts', 'alerts', []],
        'queen:doctor' => ['See all checks', 'health', []],
    ];

    public function __construct(
        private Address $address,
        private bool $mayManage,
    ) {}

    public function for(string $command): ?Button
    {
        [$arguments, $options] = self::parsed($command);
        $name = (string) array_shift($arguments);

        return (
            $this->toPage($name, $arguments, $options)
            ?? ($this->mayManage ? $this->toChange($name, $arguments, $options) : null)
        );
    }

    /**
     * @param list<string> $arguments
     * @param array<string, string> $options
     */
    private function toPage(string $name, array $arguments, array $options): ?Button
    {
        $page = self::PAGES[$name] ?? null;

        return match ([$name, count($arguments), array_keys($options)]) {
            ['queen:failures', 0, ['job']] => $this->link('See the job', 'failures/job', ['id' => $options['job']]),
            ['queen:backlog', 1, []] => $this->link('See the queue', 'queue', ['name' => $arguments[0]]),
            ['queen:waiting', 1, ['state']] => $this->link('See the jobs', 'queue', [
                'name' => $arguments[0],
                ...$options,
            ]),
            ['queen:profile', 1, []] => $this->link('See the class', 'jobs/class', ['name' => $arguments[0]]),
            ['queen:batches', 1, []] => $this->link('See the batch', 'batches/batch', ['id' => $arguments[0]]),
            default => $page !== null && $arguments === [] && Arr::except($options, $page[2]) === []
                ? $this->link($page[0], $page[1], $options)
                : null,
        };
    }

    /**
     * @param list<string> $arguments
     * @param array<string, string> $options
     */
    private function toChange(string $name, array $arguments, array $options): ?Button
    {
        [$to, $first] = [$this->address->plain(...), $arguments[0] ?? ''];
        if (
            $name === 'queen:retry'
            && $arguments === []
            && $options !== []
            && Arr::except($options, Filter::FIELDS) === []
        ) {
            return new Button('Retry…', $to('failed/confirm', $options));
        }

        return match ([$name, count($arguments), array_keys($options)]) {
            ['queen:locks', 0, ['release']] => new Button('Release…', $to('locks/confirm', [
                'id' => $options['release'],
            ])),
            ['queen:stop', 1, []] => new Button('Stop…', $to('workers/confirm', ['id' => $first])),
            ['queen:waiting', 1, ['put_back', 'all']] => new Button('Put back…', $to('queue/confirm', [
                'name' => $first,
                'action' => 'put_back',
                'all' => '1',
            ])),
            ['queen:waiting', 1, ['class', 'hold']] => new Button('Hold them…', $to('queue/confirm', [
                'name' => $first,
                'action' => 'hold',
                'class' => $options['class'],
            ])),
            ['queen:mark', 2, []] => new Button('Mark it…', $to('failures', [
                'group' => $arguments[1],
                'window' => '30d',
            ])
                . "#group-{$arguments[1]}"),
            ['queen:batches', 1, ['cancel']] => new Button(
                'Cancel the batch',
                $to('batches/cancel', []),
                ['id' => $first],
                'Cancel this batch?',
            ),
            ['queue:resume', 1, []] => new Button('Resume', $to('queue/resume', ['name' => $first]), [
                'name' => $first,
            ]),
            ['queue:restart', 0, []] => new Button(
                'Restart the workers',
                $to('workers/restart', []),
                [],
                'Stop every worker after its job? Their supervisor must start them again.',
            ),
            default => null,
        };
    }

    /** @param array<string, string> $query */
    private function link(string $label, string $page, array $query): Button
    {
        return new Button($label, $this->address->plain($page, $query));
    }

    /** @return array{list<string>, array<string, string>} What follows `php artisan`. Options have underscores. */
    private static function parsed(string $command): array
    {
        // A cure quotes as a shell does, where a backslash between single quotes is itself.
        $words = [];
        preg_match_all("/(?:'[^']*'|\\\\'|[^\\s'])+/", $command, $words);
        [$arguments, $options] = [[], []];
        foreach (str_starts_with($command, 'php artisan ') ? array_slice($words[0], 2) : [] as $word) {
            $word = (string) preg_replace("/'([^']*)'|\\\\(')/", '$1$2', $word);
            if (str_starts_with($word, '--')) {
                $parts = explode('=', substr($word, 2), 2);
                $options[strtr($parts[0], '-', '_')] = $parts[1] ?? '1';
            } else {
                $arguments[] = $word;
            }
        }

        return [$arguments, $options];
    }
}
