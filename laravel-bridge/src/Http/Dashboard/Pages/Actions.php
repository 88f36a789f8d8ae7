<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Dashboard\Pages;

use QueenMonitor\Http\Dashboard\Change;
use QueenMonitor\Http\Dashboard\Form;
use QueenMonitor\Http\Dashboard\Page;
use QueenMonitor\Http\Dashboard\PageContext;
use QueenMonitor\Native\Answers\ActionLine;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Unavailable;
use Symfony\Component\HttpFoundation\Response;

/** One action's progress, and the request that it stop. */
final class Actions
{
    #[Page('actions/action', 'action')]
    public function show(PageContext $context): Response
    {
        $id = $context->address->get('id');
        if ($id === null) {
            return $context->lacks('id');
        }

        return $context->attempt('action', static function (Reports $reports) use ($id): array {
            $action = self::find($reports, $id);

            return [['action' => $action], $action->jsonSerialize()];
        });
    }

    #[Change('actions/stop')]
    public function stop(PageContext $context, Form $form): Response
    {
        return $form->submit(static function () use ($context, $form): array {
            $action = self::find($context->reports->native, $form->text('id'));
            if ($action->state !== 'running') {
                throw new Unavailable('invalid', 'That action is no longer running.');
            }
            $context->reports->native->stopAction(id: $action->id, by: $form->author());

            return ['It has been asked to stop.', $context->address->to('actions/action', ['id' => $action->id])];
        }, $context->address->up());
    }

    /** @throws Unavailable */
    private static function find(Reports $reports, string $id): ActionLine
    {
        return (
            $reports->actions(id: $id)->actions[0] ?? throw new Unavailable(
                'invalid',
                'No action of the last 90 days has that id.',
            )
        );
    }
}
