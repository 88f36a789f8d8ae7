<?php

declare(strict_types=1);

namespace QueenMonitor\Dashboard\Pages;

use QueenMonitor\Dashboard\Form;
use QueenMonitor\Dashboard\PageContext;
use QueenMonitor\Dashboard\Paging;
use QueenMonitor\Locks\Locks;
use QueenMonitor\Native\Reports;
use Symfony\Component\HttpFoundation\Response;

final class LockPages
{
    public function list(PageContext $context, Locks $locks): Response
    {
        return $context->attempt('locks', static function (Reports $reports) use ($context, $locks): array {
            $survey = $locks->survey($reports);
            // A lock's name may hold an argument, which only those who may manage are shown.
            $survey = $context->forForms()['mayManage'] === true ? $survey : $survey->withoutNames();

            return [
                ['isWhole' => $survey->isWhole, 'paging' => new Paging($survey->report->locks, 100, $context->address)],
                $survey->jsonSerialize(),
            ];
        });
    }

    public function release(PageContext $context, Form $form, Locks $locks): Response
    {
        $page = $context->address->to('locks');

        return $form->submit(static fn(): array => $form->act(
            $context->reports->native,
            $locks->release($context->reports->native, $form->text('id')),
            $page,
        ), $page);
    }
}
