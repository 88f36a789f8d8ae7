<?php

declare(strict_types=1);

namespace QueenMonitor\Dashboard\Pages;

use Illuminate\Support\Str;
use QueenMonitor\Dashboard\PageContext;
use Symfony\Component\HttpFoundation\Response;

/** One job's attempts, in order. */
final class Job
{
    public function __invoke(PageContext $context): Response
    {
        $id = Str::trim($context->address->get('id') ?? '');
        if ($id === '') {
            return $context->lacks('id');
        }

        $story = $context->reports->job($id);

        return $context->show('job', ['id' => $id, 'story' => $story], $story?->jsonSerialize() ?? []);
    }
}
