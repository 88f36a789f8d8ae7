<?php

declare(strict_types=1);

namespace QueenMonitor\Actions\FailedJobs;

use Illuminate\Contracts\Container\Container;
use Illuminate\Support\Str;
use QueenMonitor\Actions\Detachable;
use QueenMonitor\Actions\Plan;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Sources\FailedJobs\Selection;
use QueenMonitor\Text\PlainText;

/** To retry or discard the failed jobs that a preview showed. It can be handed to another request or process. */
final readonly class Order implements Detachable
{
    private const MIN_PER_SECOND = 0.001;

    /**
     * @param 'retry'|'discard' $action
     * @param string $subject How they were chosen, for the audit list.
     */
    public function __construct(
        public string $action,
        public Selection $selection,
        public string $subject,
        public ?float $perSecond,
    ) {}

    public static function of(Choice $choice, ?float $perSecond): self
    {
        return new self($choice->action, $choice->selection, $choice->filter->inWords(), $perSecond);
    }

    public function __toString(): string
    {
        return json_encode([
            $this->action,
            (string) $this->selection,
            $this->subject,
            $this->perSecond,
        ], JSON_INVALID_UTF8_SUBSTITUTE | JSON_THROW_ON_ERROR);
    }

    public static function parse(string $text): static
    {
        /** @var array{'retry'|'discard', string, string, ?float} $fields */
        $fields = json_decode($text, true, flags: JSON_THROW_ON_ERROR);

        return new self($fields[0], Selection::parse($fields[1]), $fields[2], $fields[3]);
    }

    public function plan(Container $container, Reports $reports): Plan
    {
        return $container->make(Sweep::class)->plan($this);
    }

    /** @throws Unavailable */
    public static function pace(?string $typed): ?float
    {
        $text = Str::trim($typed ?? '');
        $number = (string) preg_replace(
            ['~\s*(/\s*s(ec(ond)?)?|(per|a) second)$~i', '/(?<=\d)[_\s](?=\d{3}\b)/u'],
            '',
            $text,
        );
        $refusal = static fn(string $why): Unavailable => new Unavailable(
            'invalid',
            'The pace is "' . Str::limit(PlainText::line($text), 40) . "\", {$why}.",
        );
        $pace = strtr($number, ',', '.');

        return match (true) {
            $text === '' => null,
            preg_match('/^\d{1,3},\d{3}$/', $number) === 1 => throw $refusal(
                'which could be '
                . (int) strtr($number, [',' => ''])
                . ' or '
                . (float) $pace
                . ' a second. Write one of those',
            ),
            is_numeric($pace) && is_finite((float) $pace) && (float) $pace >= self::MIN_PER_SECOND => (float) $pace,
            default => throw $refusal('but must be a number of jobs a second, such as 50 or 0.5'),
        };
    }
}
