<?php

declare(strict_types=1);

namespace QueenMonitor\Dashboard\Pages;

use Illuminate\Http\RedirectResponse;
use Illuminate\Http\Response;
use QueenMonitor\Dashboard\PageContext;

/** One job's attempts, in order. */
final class Job
{
    public function __invoke(PageContext $context): Response|RedirectResponse
    {
        $id = trim($context->address->get('id') ?? '');
        if ($id === '') {
            return new RedirectResponse($context->address->to('failures'));
        }

        return $context->show('job', ['id' => $id, 'story' => $context->reports->job($id)]);
    }
}
