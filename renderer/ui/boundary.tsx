import { Component, type ReactNode } from 'react';
import { causeOf, t } from '../../electron/api/language.ts';
import { Button } from './controls.tsx';

interface BoundaryProps {
  /** Of what is shown in place of the children. */
  className: string;
  onClose?: () => void;
  children: ReactNode;
}

interface BoundaryState {
  cause: string | null;
}

/** Keeps an error in drawing its children from emptying the whole window. */
export class Boundary extends Component<BoundaryProps, BoundaryState> {
  override state: BoundaryState = { cause: null };

  static getDerivedStateFromError(error: unknown): BoundaryState {
    return { cause: causeOf(error) };
  }

  override render(): ReactNode {
    const { className, onClose, children } = this.props;
    const { cause } = this.state;
    if (cause === null) return children;
    return (
      <div className={className} role="alert">
        <p className="plain-text">{t('This could not be shown ({{cause}}). Nothing is lost.', { cause })}</p>
        <div className="button-row">
          <Button onClick={() => this.setState({ cause: null })}>{t('Try again')}</Button>
          {onClose && <Button onClick={onClose}>{t('Close')}</Button>}
        </div>
      </div>
    );
  }
}
