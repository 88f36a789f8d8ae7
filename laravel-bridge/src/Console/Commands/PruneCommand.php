<?php

declare(strict_types=1);

namespace QueenMonitor\Console\Commands;

use Illuminate\Support\Str;
use QueenMonitor\Actions\Entry;
use QueenMonitor\Actions\Plan;
use QueenMonitor\Actions\Preview;
use QueenMonitor\Console\ActsInTerminal;
use QueenMonitor\Console\ReportCommand;
use QueenMonitor\Native\Answers\Pruned;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Settings\Settings;
use QueenMonitor\Text\ClassName;
use QueenMonitor\Wording\Figures;

final class PruneCommand extends ReportCommand
{
    use ActsInTerminal;

    protected $signature = 'queen:prune
        {--connection= : A queue connection; * matches any text, here and below}
        {--queue= : A queue, with or without its connection, as in redis:mail}
        {--class= : A job class, as in App/Jobs/SendInvoice}
        {--dry-run : Only say what matches}
        {--force : Do not ask}
        {--json : Print JSON}';

    protected $description = 'Forget the counts and failures of a queue, a connection or a class. No job is touched';

    /** @var array<string, string> */
    private array $filter = [];

    protected function report(Reports $reports): array
    {
        $this->filter = $this->typedFilter();
        $matched = $this->prune($reports, dryRun: true);

        // A queue's own name may hold a colon, so the name is first tried whole.
        [$connection, $queue] = explode(':', $this->filter['queue'] ?? '', 2) + ['', ''];
        if (
            self::isNothing($matched)
            && $queue !== ''
            && ($this->filter['connection'] ?? $connection) === $connection
        ) {
            $this->filter = ['connection' => $connection, ...$this->filter, 'queue' => $queue];
            $matched = $this->prune($reports, dryRun: true);
        }

        $entry = $this->act($reports, new Plan(
            'prune',
            $this->filterInWords(),
            (int) !self::isNothing($matched),
            new Preview("{$this->describeMatch($matched)} Forget them, on every host and for good?"),
            function (Entry $entry) use (&$matched): string {
                $matched = $this->prune($entry->reports, dryRun: false);
                $entry->countDone();

                return '';
            },
        ));

        return (
            $entry->failure === null
                ? [...$matched->jsonSerialize(), 'dry_run' => $this->option('dry-run') === true]
                : throw new Unavailable('unavailable', $entry->failure)
        );
    }

    protected function show(array $report): void
    {
        $pruned = Pruned::from($report);
        $this->say(match (true) {
            self::isNothing($pruned) => "Nothing on record matches {$this->filterInWords()}. {$this->hint()}",
            $this->option('dry-run') === true => "{$this->describeMatch($pruned)} Nothing was forgotten.",
            default => "Forgot {$this->filterInWords()}: "
                . self::inWords($pruned)
                . '. A new attempt starts it afresh.',
        });
    }

    /** @throws Unavailable */
    private function prune(Reports $reports, bool $dryRun): Pruned
    {
        $filter = $this->filter;

        return $reports->prune(
            $filter['connection'] ?? null,
            $filter['queue'] ?? null,
            $filter['class'] ?? null,
            $dryRun,
        );
    }

    /**
     * @return array<string, string>
     * @throws Unavailable
     */
    private function typedFilter(): array
    {
        $filter = [];
        foreach (['connection', 'queue', 'class'] as $part) {
            $name = Settings::typed($this->option($part));
            if ($name !== '') {
                $filter[$part] = $part === 'class' ? ClassName::typed($name) : $name;
            } elseif ($this->input->hasParameterOption("--{$part}")) {
                // An empty option is often an unset shell variable, and ignoring it would forget too much.
                throw new Unavailable('invalid', "--{$part} is empty. Name one, or leave the option out.");
            }
        }

        return $filter === []
            ? throw new Unavailable('invalid', 'Name what to forget with --connection, --queue or --class.')
            : $filter;
    }

    private function describeMatch(Pruned $matched): string
    {
        return rtrim("On record for {$this->filterInWords()}: " . self::inWords($matched) . ". {$this->groupHint()}");
    }

    private function filterInWords(): string
    {
        return collect($this->filter)
            ->map(static fn(string $name, string $part): string => "{$part} \"{$name}\"")
            ->join(', ', ' and ');
    }

    private function hint(): string
    {
        return (
            $this->groupHint()
            ?? 'Give one whole name as queen:jobs or queen:queues shows it, or a pattern in quotes, such as "*Invoice".'
        );
    }

    private function groupHint(): ?string
    {
        $queue = $this->filter['queue'] ?? null;
        $groups = $this->laravel->make(Settings::class)->queueGroups()->valid;
        $group = collect($groups)->first(
            static fn(string $pattern): bool => $pattern !== $queue && Str::is($pattern, (string) $queue),
        );

        return $queue !== null && $group !== null
            ? "That queue is counted in the group {$group}, which can only be forgotten whole."
            : null;
    }

    private static function inWords(Pruned $pruned): string
    {
        $counted = Figures::some(...);

        return (
            "{$counted($pruned->attempts, 'attempt')} in {$counted($pruned->series, 'series', 'series')}, "
            . "{$counted($pruned->failureGroups, 'failure group')} and {$counted($pruned->queues, 'listed queue')}"
        );
    }

    private static function isNothing(Pruned $pruned): bool
    {
        return ($pruned->series + $pruned->failureGroups + $pruned->queues) === 0;
    }
}
