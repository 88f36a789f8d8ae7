<?php

declare(strict_types=1);

namespace QueenMonitor\Console;

use QueenMonitor\Actions\Entry;
use QueenMonitor\Actions\Plan;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Unavailable;

/**
 * For a command with `--dry-run`, `--force` and `--json`.
 *
 * @phpstan-require-extends ReportCommand
 */
trait ActsInTerminal
{
    /**
     * Shows the plan, asks, and carries it out. A dry run, and a plan that takes nothing, leave the entry untouched.
     *
     * @throws Unavailable If there is no consent.
     */
    protected function act(Reports $reports, Plan $plan): Entry
    {
        [$entry, $preview] = [new Entry($reports, $plan, Terminal::user()), $plan->preview];
        if ($this->option('json') !== true) {
            $this->say(...$preview->facts);
            if ($preview->rows !== []) {
                $this->rows($preview->headers, $preview->rows);
            }
            $this->warnOf(...$preview->warnings);
        }
        if ($plan->count === 0 || $this->option('dry-run') === true) {
            return $entry;
        }
        $this->requireConsent($preview->question);
        // The step in hand is finished first, so that an interrupted run repeats nothing.
        $this->trap(
            static fn(): array => [SIGINT, SIGTERM, SIGHUP],
            static fn(): string => $entry->stoppedBy = 'a signal',
        );
        $bar = $plan->count > 1 && $this->option('json') !== true && $this->output->isDecorated()
            ? $this->output->createProgressBar($plan->count)
            : null;
        $entry->afterEach = $bar === null
            ? null
            : static fn(): mixed => $bar->setProgress($entry->done + $entry->left->count - $plan->left->count);
        $plan->carryOut($entry);
        $bar?->clear();

        return $entry;
    }

    /** @throws Unavailable */
    private function requireConsent(string $question): void
    {
        if ($this->option('force') === true) {
            return;
        }
        if ($this->option('json') === true || !$this->input->isInteractive()) {
            throw new Unavailable('invalid', "{$question} Add --force to say yes.");
        }
        if (!$this->confirm(Terminal::text($question))) {
            throw new Unavailable('invalid', 'Nothing was changed. --force does it without asking.');
        }
    }
}
