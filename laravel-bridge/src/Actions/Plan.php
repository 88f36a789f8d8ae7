<?php

declare(strict_types=1);

namespace QueenMonitor\Actions;

use Closure;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Servers\Unanswered;
use QueenMonitor\Sources\Left;
use Throwable;

/**
 * An action whose subjects have been selected, and nothing changed yet. Every action goes this one way: a plan is made,
 * its preview is shown and confirmed (`ActsInTerminal`, `Dashboard\Form`), and it is carried out under an audit entry.
 */
final readonly class Plan
{
    /**
     * @param string $action As the audit list has it. `ActionWords` names each.
     * @param int $count How many it takes.
     * @param Closure(Entry): string $steps Takes those and no others, counts each in the entry, and says what it did.
     * @param Left $left Those that were asked for, and are known beforehand to stay as they are.
     */
    public function __construct(
        public string $action,
        public string $subject,
        public int $count,
        public Preview $preview,
        private Closure $steps,
        public Left $left = new Left(),
    ) {}

    /**
     * For what is done in one step.
     *
     * @param Closure(): mixed $step
     */
    public static function ofOneStep(
        string $action,
        string $subject,
        Preview $preview,
        Closure $step,
        string $result,
    ): self {
        return new self($action, $subject, 1, $preview, static function (Entry $entry) use ($step, $result): string {
            $step();
            $entry->countDone();

            return $result;
        });
    }

    /** It never throws: the entry says how it went. */
    public function carryOut(Entry $entry): Entry
    {
        $entry->keepCurrent();
        try {
            $entry->message = ($this->steps)($entry);
        } catch (Throwable $fault) {
            $entry->failure = $fault instanceof Unavailable
                ? $fault->getMessage()
                : 'That could not be done (' . Unanswered::quote($fault) . ').';
        }
        $entry->end();

        return $entry;
    }
}
