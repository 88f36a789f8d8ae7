<?php

declare(strict_types=1);

namespace QueenMonitor\Actions\Waiting;

use Illuminate\Contracts\Container\Container;
use Illuminate\Support\Facades\Validator;
use QueenMonitor\Actions\Detachable;
use QueenMonitor\Actions\Plan;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Requests\JobFilter;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Sources\Waiting\Sieve;

/** To move the waiting jobs that a preview showed. It can be handed to another request or process. */
final readonly class Order implements Detachable
{
    /**
     * @param list<array{string, string, string, bool}> $parts The connection, queue and state of each part that has
     *     any of them, and whether its list is turned.
     * @param ?string $selection Null while the sieve that chose them is at hand.
     */
    public function __construct(
        public Move $move,
        public array $parts,
        public int $count,
        public string $subject,
        public ?string $selection = null,
    ) {}

    /** @throws Unavailable */
    public function saved(Reports $reports): self
    {
        return new self($this->move, $this->parts, $this->count, $this->subject, $reports->saveSelection()->name);
    }

    public function __toString(): string
    {
        return json_encode([
            $this->move,
            $this->parts,
            $this->count,
            $this->subject,
            $this->selection,
        ], JSON_INVALID_UTF8_SUBSTITUTE | JSON_THROW_ON_ERROR);
    }

    public static function parse(string $text): static
    {
        $fields = json_decode($text, true);
        $rules = [
            '0' => 'required|in:hold,put_back,run_now,remove',
            '1' => 'required|list',
            '1.*' => 'list|size:4',
            '1.*.0' => 'string',
            '1.*.1' => 'string',
            '1.*.2' => 'in:pending,delayed,held',
            '1.*.3' => 'boolean',
            '2' => 'required|integer|min:1',
            '3' => 'required|string',
            '4' => 'required|string',
        ];
        if (!is_array($fields) || Validator::make($fields, $rules)->fails()) {
            throw new Unavailable('invalid', 'The order is not one that a preview gave.');
        }

        /** @var array{string, list<array{string, string, string, bool}>, int, string, string} $fields */
        return new self(Move::from($fields[0]), $fields[1], (int) $fields[2], $fields[3], $fields[4]);
    }

    public function plan(Container $container, Reports $reports): Plan
    {
        return $container->make(Sweep::class)->plan($this, new Sieve($reports, new JobFilter(), $this->selection));
    }
}
