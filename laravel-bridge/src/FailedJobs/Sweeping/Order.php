<?php

declare(strict_types=1);

namespace QueenMonitor\FailedJobs\Sweeping;

use Illuminate\Support\Str;
use QueenMonitor\Actions\Entry;
use QueenMonitor\FailedJobs\Filter;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Text\PlainText;

/** To retry or discard the failed jobs that match. */
final readonly class Order
{
    private const MIN_PER_SECOND = 0.001;

    /**
     * @param 'retry'|'discard' $action
     * @param int $upTo A job that fails later is not taken, and so neither is one that fails again.
     */
    public function __construct(
        public string $action,
        public Filter $filter,
        public int $upTo,
        public ?float $perSecond,
    ) {}

    /** @throws Unavailable */
    public static function pace(?string $typed): ?float
    {
        $text = Str::trim($typed ?? '');
        $number = preg_replace(
            ['~\s*(/\s*s(ec(ond)?)?|(per|a) second)$~i', '/(?<=\d)[,_ ](?=\d{3}\b)/', '/,/'],
            ['', '', '.'],
            $text,
        );

        return match (true) {
            $text === '' => null,
            is_numeric($number) && (float) $number >= self::MIN_PER_SECOND => (float) $number,
            default => throw new Unavailable(
                'invalid',
                'The pace is "'
                . Str::limit(PlainText::line($text), 40)
                . '", but must be a number of jobs a second, such as 50 or 0.5.',
            ),
        };
    }

    public function entry(Reports $reports, string $by, ?string $id = null): Entry
    {
        $pace = $this->perSecond === null ? '' : ", at {$this->perSecond} a second";

        return new Entry($reports, $this->action, $by, $this->filter->inWords() . $pace, $id);
    }
}
