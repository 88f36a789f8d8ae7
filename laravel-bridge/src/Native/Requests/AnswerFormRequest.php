<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Answers;
use QueenMonitor\Native\Needs;
use QueenMonitor\Native\Request;

/** @extends Request<Answers\SentForm> */
final readonly class AnswerFormRequest extends Request
{
    public function __construct(
        public string $key,
        /** Null if it changed nothing, and may be sent again. */
        public ?Answers\FormAnswer $answer = null,
    ) {}

    public function name(): string
    {
        return 'answer_form';
    }

    public function needs(): Needs
    {
        return Needs::Store;
    }

    public function answer(string $text): Answers\SentForm
    {
        return Answers\SentForm::from(self::decode($text));
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'key' => $this->key,
            'answer' => $this->answer,
        ];
    }
}
